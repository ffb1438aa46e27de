"""Shows a campaign as one self-contained HTML page.

The entry point is `page.write_report`, whose docstring lists the parts of the page and the bounds
on each. `facts` reads the campaign, with the help of `best` and `curves`. `layout` and `charts`
draw the pictures, and `rendering` fills in the template `page.html`.
"""
