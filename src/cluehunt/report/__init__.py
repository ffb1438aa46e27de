"""A campaign as one self-contained HTML page.

`facts` reads the campaign, `layout` and `charts` draw it, and `rendering` fills in `page.html`. The
entry point is `page.write_report`.
"""
