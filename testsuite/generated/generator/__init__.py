"""Random Fortran programs whose output, call counts and call paths are known without running them.

Every procedure stirs one integer, its state, and takes all its decisions from it. Each statement is made twice over: as
text, and as a Python function that does the same.

    model.py       procedures as lists of steps, and the machine that runs them
    actions.py     expressions and single statements
    constructs.py  blocks, loops, choices and user regions
    openmp.py      parallel regions and what lies in them
    units.py       procedures, modules and the main program
    layout.py      steps as lines of fixed or free form
"""
