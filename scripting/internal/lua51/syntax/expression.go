package syntax

const unaryPriority = 8

// priorities returns how tightly an operator binds on each side, or zeros for any other token.
func priorities(kind string) (left, right int) {
	switch kind {
	case "or":
		return 1, 1
	case "and":
		return 2, 2
	case "<", ">", "<=", ">=", "==", "~=":
		return 3, 3
	case "..":
		return 5, 4
	case "+", "-":
		return 6, 6
	case "*", "/", "%":
		return 7, 7
	case "^":
		return 10, 9
	}
	return 0, 0
}

func (p *parser) expressions() []Expr {
	list := []Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

func (p *parser) expression() Expr { return p.operators(0) }

// operators parses an expression whose operators all bind tighter than floor.
func (p *parser) operators(floor int) Expr {
	p.nest()
	var e Expr
	if op := p.token.kind; op == "not" || op == "-" || op == "#" {
		p.advance()
		operand := p.operators(unaryPriority)
		if n, ok := operand.(Number); ok && op == "-" {
			e = -n
		} else {
			e = &Unary{Op: op, Operand: operand, Line: p.previous.line}
		}
	} else {
		e = p.operand()
	}
	for length := 0; ; length++ {
		p.checkChain(length)
		op := p.token.kind
		left, right := priorities(op)
		if left <= floor {
			p.nesting--
			return e
		}
		p.advance()
		operand := p.operators(right)
		e = &Binary{Op: op, Left: e, Right: operand, Line: p.previous.line}
	}
}

func (p *parser) operand() Expr {
	switch {
	case p.accept(kindNumber):
		return Number(p.previous.number)
	case p.accept(kindString):
		return String(p.previous.text)
	case p.accept("nil"):
		return Nil{}
	case p.accept("true"):
		return Bool(true)
	case p.accept("false"):
		return Bool(false)
	case p.token.kind == "...":
		if !p.scope.function.IsVararg {
			p.failNear("cannot use '...' outside a vararg function")
		}
		p.advance()
		return Varargs{}
	case p.token.kind == "{":
		return p.table()
	case p.accept("function"):
		return p.function(p.previous.line, false)
	}
	e, _ := p.suffixed()
	return e
}

// suffixed parses a name or a parenthesis, and the fields and calls after it.
func (p *parser) suffixed() (e Expr, assignable bool) {
	switch line := p.token.line; {
	case p.accept(kindName):
		e, assignable = p.resolve(p.previous.text), true
	case p.accept("("):
		if e = p.expression(); IsMultiple(e) {
			e = &Single{e}
		}
		p.expectClosing(")", "(", line)
	default:
		p.failNear("unexpected symbol")
	}
	for length := 0; ; length++ {
		p.checkChain(length)
		switch {
		case p.accept("."):
			key := String(p.name())
			e, assignable = &Index{Object: e, Key: key, Line: p.previous.line}, true
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			e, assignable = &Index{Object: e, Key: key, Line: p.previous.line}, true
		case p.accept(":"):
			e, assignable = p.call(e, p.name()), false
		case p.token.kind == "(", p.token.kind == "{", p.token.kind == kindString:
			e, assignable = p.call(e, ""), false
		default:
			return e, assignable
		}
	}
}

func (p *parser) call(callee Expr, method string) *Call {
	call := &Call{Callee: callee, Method: method, Line: p.token.line}
	switch p.token.kind {
	case "{", kindString:
		call.Args = []Expr{p.operand()}
	case "(":
		if p.token.line != p.previous.line {
			p.failNear("ambiguous syntax (function call x new statement)")
		}
		if p.advance(); p.token.kind != ")" {
			call.Args = p.expressions()
		}
		p.expectClosing(")", "(", call.Line)
	default:
		p.failNear("function arguments expected")
	}
	return call
}

func (p *parser) table() *Table {
	table := &Table{Line: p.token.line}
	p.expect("{")
	for more := true; more && p.token.kind != "}"; more = p.accept(",") || p.accept(";") {
		var field Field
		if p.accept("[") {
			field.Key = p.expression()
			p.expect("]")
			p.expect("=")
		} else if ahead := p.lexer; p.token.kind == kindName && ahead.scan().kind == "=" {
			field.Key = String(p.name())
			p.advance()
		}
		field.Value = p.expression()
		if key, ok := field.Key.(String); ok {
			nameFunction(field.Value, key)
		}
		table.Fields = append(table.Fields, field)
	}
	p.expectClosing("}", "{", table.Line)
	return table
}

// function parses from the parameter list to "end".
func (p *parser) function(line int, isMethod bool) *Function {
	function, outer, start := &Function{Line: line}, p.scope, p.token.start
	p.scope = &scope{function: function}
	if isMethod {
		function.Params = append(function.Params, p.newVariable("self"))
	}
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !function.IsVararg && p.accept(",") {
		switch {
		case p.accept(kindName):
			function.Params = append(function.Params, p.newVariable(p.previous.text))
		case p.accept("..."):
			function.IsVararg = true
		default:
			p.failNear("<name> or '...' expected")
		}
	}
	p.expect(")")
	function.Body = p.block(function.Params...)
	p.expectClosing("end", "function", line)
	function.EndLine, function.Source = p.previous.line, p.lexer.source[start:p.previous.end]
	p.scope = outer
	return function
}
