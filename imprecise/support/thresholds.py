"""The sizes at which one method gives way to another, each with its reason. None of them changes an answer."""

# Linear programs, by their constraints times their columns.
CDDLIB_ALONE = 100  # up to here cddlib beats setting up HiGHS
CDDLIB_FINISHES = 1500  # up to here it ends well within a second; past it, pivots that Ctrl-C can stop
CDDLIB_BITS = 3000  # in a determinant; cddlib passes numbers as text, which Python refuses past 4,300 digits
SHORT_TABLE = 200_000  # up to here a named model's statements are worth writing out for a program

# Enumeration, by the number of vertices or facets.
CDDLIB_RAYS = 40  # cddlib slows sharply with the size of the answer
FEW_VERTICES = 2000  # so many take milliseconds to list
VERTICES_PER_PROGRAM = 40  # about as many can be listed in the time of one small linear program
VERTICES_PER_BOUND = 10  # a batch of bounds lists the vertices if it has one query for so many
PRODUCT_VERTICES = 100_000  # up to here one float product over all of them beats a bound for each slice

# By the number of outcomes.
PROBED_OUTCOMES = 8  # on so few, a derived set's vertices come sooner from its bounds than from its sources' vertices
EVENT_ROWS = 8  # up to here, one row for each event is a short description
STATED_OUTCOMES = 6  # up to here even a 2-monotone table is treated as its statements, which gives stakes

# Derived sets.
SHALLOW = 16  # steps; the vertices of a deeper set are never listed unasked, as each step's would be too
HEAVY = 32  # visits to its sources in one query; a step with two such sources may double the work
LISTED_VERTICES = 200  # a set whose work doubles is replaced by its vertices, if no step has more than this

# Displays, which must not keep a notebook waiting.
SHOWN_COORDINATES = 3000  # vertices times outcomes, that a display may list
SHOWN_PLANE_VERTICES = 9000  # on up to three outcomes, where extreme points are cheap
SHOWN_WORK = 400  # visits to its sources, past which a derived set shows no bounds

# Dempster's rule, by the pairs of focal sets.
LOOP_PAIRS = 200  # up to here a plain loop beats numpy
