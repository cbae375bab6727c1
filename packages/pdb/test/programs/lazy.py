import collections
import dataclasses
import functools

EFFECTS = []
NUMBERS = iter([1, 2])
Pair = collections.namedtuple("Pair", "left right")


class Query:
    def __init__(self):
        self.table, self.rows = "books", None

    def fetch(self):
        EFFECTS.append("fetched")
        self.rows = [1, 2]
        return self.rows

    def __repr__(self):
        return repr(self.fetch())

    def __len__(self):
        return len(self.fetch())


class Proxy:
    def __getattribute__(self, name):
        EFFECTS.append(name)
        return getattr([], name)

    @property
    def __class__(self):
        EFFECTS.append("class")
        return list

    def __eq__(self, other):
        EFFECTS.append("compared")

    def __repr__(self):
        return repr(self.copy())


@dataclasses.dataclass
class Page:
    rows: object
    cursor: str = dataclasses.field(default="hidden", repr=False)


class Wrapper:
    def __init__(self, rows):
        self.rows = rows

    def __repr__(self):
        return f"Wrapper({self.rows})"


class Counted(Wrapper):
    def __repr__(self):
        return f"{len(self.rows)} rows"


class Forgiving(Wrapper):
    def __repr__(self):
        try:
            return f"{len(self.rows)} rows"
        except Exception:
            return "no rows"


class Cached:
    def __init__(self):
        self.size = 2

    @functools.cached_property
    def area(self):
        EFFECTS.append("cached")

    def __repr__(self):
        return f"Cached({self.area})"


class Draining:
    def __init__(self):
        self.items = NUMBERS

    def __repr__(self):
        return repr(list(self.items))


class Rows(list):
    pass


class NoRowsError(Exception):
    def __init__(self, rows):
        super().__init__("no rows")
        self.rows = rows

    def __str__(self):
        return f"only {len(self.rows)}"


def hold(query):
    nested, page, pair = {"all": [query]}, Page(query), Pair(query, 1)
    wrapper, counted, forgiving = Wrapper(query), Counted(query), Forgiving(query)
    method, call, view = query.fetch, functools.partial(print, query), {1: query}.values()
    rows, cached, draining, proxy = Rows([query]), Cached(), Draining(), Proxy()
    assert locals()  # BREAK
    return query


found = hold(Query())
raise NoRowsError(found) from ValueError(found)
