import dataclasses
import datetime
import decimal
import enum
import fractions
import pathlib


class State(enum.Enum):
    PAID = 1


class Money:
    __slots__ = ("amount", "currency")

    def __init__(self):
        self.amount, self.currency = decimal.Decimal("1.5"), "EUR"

    def __repr__(self):
        return f"{type(self).__name__}({self.amount:.2f} {self.currency})"


class Node:
    def __init__(self, value, following=None):
        self.value, self.following = value, following

    def __repr__(self):
        return f"{self.__class__.__name__}({self.value!r}, {self.following!r})"


class Sale:
    def __init__(self):
        self.state, self.lines = State.PAID, [Money(), Money()]

    @property
    def count(self):
        return len([line for line in self.lines if isinstance(line, Money)])

    def __repr__(self):
        return f"<Order {self.state.name}: {self.count} lines, {self.lines[0]}>"


class Order(Sale):
    def __repr__(self):
        return super().__repr__() + " rush"


@dataclasses.dataclass
class Login:
    user: str
    pin: int = dataclasses.field(repr=False)


class DeclinedError(Exception):
    def __init__(self, price):
        super().__init__("declined")
        self.price = price

    def __str__(self):
        return f"{super().__str__()}: {self.price}"


price, chain, ring = Money(), Node(1, Node(2)), Node(1)
ring.following = ring
order, login = Order(), Login("ann", 1234)
standard = [pathlib.PurePosixPath("/a"), fractions.Fraction(1, 2), State.PAID]
standard.append(datetime.date(2020, 1, 2))
try:
    print(chain.last)  # BREAK
except AttributeError as error:
    raise DeclinedError(price) from error
