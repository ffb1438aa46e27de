from cluehunt.cli import main

main()
