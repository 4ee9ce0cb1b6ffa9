"""Makes Jinja's macros quicker to call, by leaving out what these templates never use.

No function is handed the template's context, and macros always escape. tests/fronts/web/pages/test_drawing.py holds the
output equal to that of Jinja's own compiler.
"""

from typing import Any

from jinja2 import Environment, Undefined, nodes
from jinja2.compiler import CodeGenerator, Frame, MacroRef
from jinja2.runtime import Macro
from jinja2.utils import missing
from markupsafe import Markup, escape

new_string = str.__new__  # It makes a `Markup` without the checks of its constructor.
_NO_CALLER = Undefined("No caller defined", name="caller")
_NO_ITEMS_AS_ATTRIBUTES = {f"table/parts/{name}.html" for name in ("card", "display", "people", "story")}
"""These are drawn for every command. In them, `a.b` is Python's, unless it is being tested, as by `is defined`."""


def escaped(value: object) -> str:
    """Give what `markupsafe.escape` gives, but not as `Markup`, which output that is only joined does not need."""
    if type(value) is str:
        if "&" in value or "<" in value or ">" in value or '"' in value or "'" in value:
            value = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            return value.replace('"', "&#34;").replace("'", "&#39;")
        return value
    if type(value) is Markup:
        return value
    return str(value) if type(value) is int else escape(value)


def as_function(environment: Environment, function: Any, *details: Any) -> Any:
    """Give a macro with a fixed list of arguments as its bare function. Python fills in any that are left out."""
    function.for_jinja, function.arguments = (environment, details), details[1]
    function.__defaults__ = (missing,) * len(function.arguments)
    if function.__code__.co_argcount > len(function.arguments):
        function.__defaults__ += (_NO_CALLER,)
    return function


def call_with_names(function: Any, /, *args: Any, **named: Any) -> Any:
    """A macro's function does not go by the names of its arguments, so Jinja matches them."""
    if "for_jinja" in getattr(function, "__dict__", ()):
        environment, details = function.for_jinja
        function = Macro(environment, function, *details)
    return function(*args, **named)


def _needs_no_escaping(node: nodes.Node | None) -> bool:
    if isinstance(node, nodes.CondExpr):
        return _needs_no_escaping(node.expr1) and _needs_no_escaping(node.expr2)
    return isinstance(node, nodes.Const) and escaped(node.value) is node.value


class Compiler(CodeGenerator):
    _tested: nodes.Node | None = None

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import as_function, call_with_names, escaped as escape, new_string")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            self.write("call_with_names(")
            self.visit(node.node, frame)
            self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        else:
            self.visit(node.node, frame)
            self.write("(")
            for each in node.args:
                self.visit(each, frame)
                self.write(", ")
        self.write(")")

    def visit_Test(self, node: nodes.Test, frame: Frame) -> None:
        self._tested = node.node
        super().visit_Test(node, frame)

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """Try for a plain attribute first, and only then ask Jinja, which also looks for an item."""
        if self.name in _NO_ITEMS_AS_ATTRIBUTES and node is not self._tested:
            self.visit(node.node, frame)
            self.write(f".{node.attr}")
            return
        self.write("(_found if (_found := getattr(_owner := ")
        self.visit(node.node, frame)
        self.write(f", {node.attr!r}, missing)) is not missing else environment.getattr(_owner, {node.attr!r}))")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        for each in node.nodes:
            if isinstance(each, nodes.CondExpr) and each.expr2 is None:
                each.expr2 = nodes.Const("", lineno=each.lineno, environment=self.environment)
        super().visit_Output(node, frame)

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if _needs_no_escaping(node):
            self.write("(")
        else:
            super()._output_child_pre(node, frame, finalize)

    def return_buffer_contents(self, frame: Frame, force_unescaped: bool = False) -> None:
        self.writeline(f"return new_string(Markup, concat({frame.buffer}))")

    def macro_def(self, macro_ref: MacroRef, frame: Frame) -> None:
        if macro_ref.accesses_kwargs or macro_ref.accesses_varargs:
            return super().macro_def(macro_ref, frame)
        name, arguments = getattr(macro_ref.node, "name", None), tuple(each.name for each in macro_ref.node.args)
        details = name, arguments, False, False, macro_ref.accesses_caller
        self.write(f"as_function(environment, macro, *{details!r})")
        return None
