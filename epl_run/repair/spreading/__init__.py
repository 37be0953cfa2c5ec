"""Make a fix's edit at places that no error has named yet.

That is sound only if the edit replaced something that is gone, as `breakage` tells from the error's words, and only
where the code uses the very same thing, as `origins` tells from its imports and types. `samples` reads a diff. Each
kind of `rule` finds its edits in that, and `sweeping` takes the rules through a project.
"""
