"""The sizes at which several modules change their method. None of them changes an answer.

A size that only one module needs stands in that module.
"""

# Enumeration, by the number of vertices or facets.
FEW_VERTICES = 2000  # so many take milliseconds to list

# By the number of outcomes.
ORACLE_OUTCOMES = 8  # on so few, a derived set's vertices come sooner from its bounds than from its sources' vertices
TABULATED_OUTCOMES = 18  # up to here a few passes over a table of all events take milliseconds

# Blocks of array work, by their entries. A block bounds the memory in use, and the wait after Ctrl-C.
PAIR_CELLS = 2**21  # in a block of pairs of vertices; many, as each block has a loop of its own to pay for

# Derived sets.
SHALLOW = 16  # steps; the vertices of a deeper set are never listed unasked, as each step's would be too

# Displays, which must not keep a notebook waiting.
SHOWN_WORK = 1200  # roughly its outcomes times the visits to its sources, past which a derived set shows no bounds

# Spaces of variables.
LISTED_OUTCOMES = 1024  # up to here a list of the outcomes is quicker than generating those that matter
NARROW_CELLS = 64  # a proposition with so few assignments to its variables is one table, and a wider one a circuit
NEW_OUTCOMES = 30  # that a round of column generation may add; fewer mean more rounds, and more mean longer programs
SHOWN_CASES = 64  # joint values of the variables in a proof, past which its table of payoffs is of no use
