"""The user's own words, put right, for an error message. Their source is parsed, and never run."""

import ast
import inspect
import linecache


def chain_as_between() -> str | None:
    """The chain `l <= P(A) <= u` at which the caller's caller stands, as `P(A).between(l, u)`.

    Python stops such a chain before it reaches the second bound, which is therefore found only in the source.
    """
    caller = inspect.stack(context=0)[2]
    where = caller.positions
    try:
        tree = ast.parse("".join(linecache.getlines(caller.filename)))
    except SyntaxError:  # as in a cell with IPython's own syntax
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare) and len(node.ops) == 2 and where and where.lineno == node.lineno:
            if where.col_offset != node.col_offset:
                continue
            middle, last = node.comparators
            ends = [last, node.left] if isinstance(node.ops[0], ast.Gt | ast.GtE) else [node.left, last]
            return ast.unparse(ast.Call(ast.Attribute(middle, "between"), ends, []))
    return None
