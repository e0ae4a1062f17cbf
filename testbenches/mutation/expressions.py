"""Finds and parses the run-time expressions in the SystemVerilog that rtl/ is written in.

It cannot tell that a function computes a parameter, and so must stay constant. Put such a function
between the comments `// mutation off` and `// mutation on`.
"""

import dataclasses
import re
from collections.abc import Iterator

TOKEN = re.compile(r"(?P<skipped>(?s:// mutation off.*?// mutation on|/\*.*?\*/)|//.*)|\".*?\""
                   r"|\d*'s?[bdh][0-9a-fA-F_]+|'[01x]|\$?\w+(?:::\w+)?"
                   r"|<<<?|>>>?|[<>=!]=|&&|\|\||\*\*|[-+]:|\S")
CONSTANT_FUNCTIONS = ("$bits", "$clog2", "$size")

# Loosest first.
LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >> <<< >>>", "+ -", "* / %", "**"]
PRECEDENCE = {op: level for level, ops in enumerate(LEVELS) for op in ops.split()}


@dataclasses.dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


@dataclasses.dataclass(frozen=True)
class Node:
    """A span of source. Parts that must stay constant, such as sizes, are not among `operands`."""

    kind: str  # literal, unary, binary, choice, pattern or other
    start: int
    end: int
    operands: tuple["Node", ...] = ()
    operator: str = ""


class Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tokens = [Token(match[0], *match.span()) for match in TOKEN.finditer(source)
                       if not match["skipped"]]
        self.position = 0

    def roots(self) -> Iterator[tuple[str, Node]]:
        """Each assigned value, input connection and `if` condition, with which of these it is."""
        while self.position < len(self.tokens):
            text = self.take().text
            if text in ("parameter", "localparam"):
                self.skip_constants()
            elif text in ("for", "#") and self.peek() == "(":
                self.skip_brackets("(", ")")
            elif text == "enum":
                while self.take().text != "}":
                    pass
            elif text == "if":
                self.expect("(")
                condition = self.expression()
                if not self.opens_generate_block():
                    yield "condition", condition
            elif text in ("=", "<=") or (text.endswith("_i") and self.accept("(")):
                yield "value", self.expression()

    def skip_constants(self) -> None:
        """One declaration may give several."""
        while True:
            while self.take().text != "=":
                pass
            self.expression()
            if self.peek() != "," or self.tokens[self.position + 2].text != "=":
                return

    def opens_generate_block(self) -> bool:
        following = self.tokens[self.position:self.position + 4]
        return "".join(token.text for token in following).startswith(")begin:gen_")

    def expression(self) -> Node:
        condition = self.binary(0)
        if not self.accept("?"):
            return condition
        if_true = self.expression()
        self.expect(":")
        return self.node("choice", condition.start, condition, if_true, self.expression())

    def binary(self, least_level: int) -> Node:
        left = self.unary()
        while PRECEDENCE.get(self.peek(), -1) >= least_level:
            operator = self.take().text
            right = self.binary(PRECEDENCE[operator] + 1)
            left = Node("binary", left.start, right.end, (left, right), operator)
        return left

    def unary(self) -> Node:
        if self.peek() not in ("!", "~", "|", "&", "^", "-"):
            return self.postfix(self.primary())
        token = self.take()
        operand = self.unary()
        return Node("unary", token.start, operand.end, (operand,), token.text)

    def primary(self) -> Node:
        token = self.take()
        if token.text == "(":
            return self.node("other", token.start, *self.items(")"))
        if token.text == "{":
            return self.node("other", token.start, *self.items("}"))
        if token.text == "'":  # an assignment pattern, which cannot be an operand
            self.skip_brackets("{", "}")
            return self.node("pattern", token.start)
        if token.text in CONSTANT_FUNCTIONS:
            self.skip_brackets("(", ")")
            return self.node("other", token.start)
        if not re.match(r"[\w'$]", token.text):
            raise self.error(token, "an operand")
        return self.node("literal" if re.match(r"[\d']", token.text) else "other", token.start)

    def postfix(self, base: Node) -> Node:
        while True:
            if self.accept("'"):
                self.expect("(")
                operands = self.items(")")
            elif self.accept("("):
                operands = self.items(")")
            elif self.accept("["):
                operands = [*base.operands, *self.index()]
            elif self.accept("."):  # what came before may name a generate block
                self.take()
                operands = []
            else:
                return base
            base = self.node("other", base.start, *operands)

    def items(self, closer: str) -> list[Node]:
        items = [self.expression()]
        if self.peek() == "{":  # a replication, whose count is constant
            items = [self.primary()]
        while self.accept(","):
            items.append(self.expression())
        self.expect(closer)
        return items

    def index(self) -> list[Node]:
        first = self.expression()
        is_constant_range = self.peek() == ":"
        if self.accept(":") or self.accept("+:") or self.accept("-:"):
            self.expression()
        self.expect("]")
        return [] if is_constant_range else [first]

    def skip_brackets(self, opener: str, closer: str) -> None:
        self.expect(opener)
        depth = 1
        while depth > 0:
            depth += {opener: 1, closer: -1}.get(self.take().text, 0)

    def node(self, kind: str, start: int, *operands: Node) -> Node:
        return Node(kind, start, self.tokens[self.position - 1].end, operands)

    def peek(self) -> str:
        return self.tokens[self.position].text

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        self.position += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.error(self.take(), f"'{text}'")

    def error(self, token: Token, wanted: str) -> ValueError:
        line = self.source.count("\n", 0, token.start) + 1
        return ValueError(f"line {line}: expected {wanted}, not '{token.text}'")
