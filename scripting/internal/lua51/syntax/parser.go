package syntax

import (
	"fmt"
)

const (
	maxNesting = 200
	maxLocals  = 200
	// MaxChain bounds runs such as a+b+c... and a.b.c..., which are read in a loop but make a deep tree.
	MaxChain = 10_000
)

type parser struct {
	lexer    lexer
	token    token
	previous token
	nesting  int
	scope    *scope
	visible  map[string][]*Variable // the declarations of each name, innermost last
}

// scope is the state of the function being parsed.
type scope struct {
	function *Function
	locals   []*Variable
	loops    int
}

// Parse parses a whole source, as the body of a function that takes "...".
func Parse(source string) (main *Function, err *Error) {
	defer Catch(&err)
	main = &Function{IsVararg: true}
	p := &parser{lexer: lexer{source: source, line: 1}, scope: &scope{function: main}, visible: map[string][]*Variable{}}
	p.advance()
	main.Body = p.block()
	p.expect(kindEOF)
	main.EndLine = p.previous.line
	return main, nil
}

func (p *parser) advance() { p.previous, p.token = p.token, p.lexer.scan() }

func (p *parser) accept(kind string) bool {
	if p.token.kind != kind {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.failNear("'%s' expected", kind)
	}
}

// expectClosing is expect for the end of what opener began on a line.
func (p *parser) expectClosing(kind, opener string, line int) {
	if p.token.kind != kind && p.token.line != line {
		p.failNear("'%s' expected (to close '%s' at line %d)", kind, opener, line)
	}
	p.expect(kind)
}

func (p *parser) name() string {
	p.expect(kindName)
	return p.previous.text
}

func (p *parser) failNear(format string, args ...any) {
	near := kindEOF
	if p.token.kind != kindEOF {
		near = excerpt(p.lexer.source[p.token.start:p.token.end])
	}
	message := fmt.Sprintf(format, args...) + " near '" + near + "'"
	panic(&Error{Line: p.token.line, Message: message, Incomplete: p.token.kind == kindEOF})
}

func (p *parser) fail(message string) { panic(&Error{Line: p.previous.line, Message: message}) }

func (p *parser) nest() {
	if p.nesting++; p.nesting > maxNesting {
		p.fail(fmt.Sprintf("chunk has too many syntax levels: over the limit of %d", maxNesting))
	}
}

func (p *parser) checkChain(length int) {
	if length > MaxChain {
		p.fail(ChainTooLong)
	}
}

func (p *parser) newVariable(name string) *Variable {
	return &Variable{Name: name, Line: p.previous.line, Owner: p.scope.function}
}

// declare brings variables into scope.
func (p *parser) declare(variables ...*Variable) {
	for _, v := range variables {
		if len(p.scope.locals) == maxLocals {
			p.fail(fmt.Sprintf("more than %d local variables in one function or file; group some in a table", maxLocals))
		}
		p.scope.locals = append(p.scope.locals, v)
		p.visible[v.Name] = append(p.visible[v.Name], v)
	}
}

// forget ends the scope of all but the first keep locals of the function.
func (p *parser) forget(keep int) {
	for _, v := range p.scope.locals[keep:] {
		shadowed := p.visible[v.Name]
		p.visible[v.Name] = shadowed[:len(shadowed)-1]
	}
	p.scope.locals = p.scope.locals[:keep]
}

func (p *parser) resolve(name string) Expr {
	declarations := p.visible[name]
	if len(declarations) == 0 {
		return &Global{Name: name, Line: p.previous.line}
	}
	v := declarations[len(declarations)-1]
	v.Captured = v.Captured || v.Owner != p.scope.function
	return v
}

func (p *parser) atBlockEnd() bool {
	switch p.token.kind {
	case "else", "elseif", "end", "until", kindEOF:
		return true
	}
	return false
}

// block parses statements in a new scope that begins with the given variables.
func (p *parser) block(variables ...*Variable) Block {
	outer := len(p.scope.locals)
	p.declare(variables...)
	block := p.statements()
	p.forget(outer)
	return block
}

func (p *parser) statements() Block {
	p.nest()
	var block Block
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		line := p.token.line
		last = p.token.kind == "return" || p.token.kind == "break"
		block = append(block, Statement{line, p.statement()})
	}
	p.nesting--
	return block
}

func (p *parser) statement() Stmt {
	line := p.token.line
	switch {
	case p.accept("if"):
		return p.ifStatement(line)
	case p.accept("while"):
		return &While{Line: line, Condition: p.expression(), Body: p.loopBody("while", line)}
	case p.accept("do"):
		body := p.block()
		p.expectClosing("end", "do", line)
		return body
	case p.accept("for"):
		return p.forStatement(line)
	case p.accept("repeat"):
		return p.repeatStatement(line)
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("local"):
		return p.localStatement()
	case p.accept("return"):
		if p.atBlockEnd() || p.token.kind == ";" {
			return &Return{}
		}
		return &Return{Values: p.expressions()}
	case p.accept("break"):
		if p.scope.loops == 0 {
			p.fail("no loop to break")
		}
		return Break{}
	}
	return p.callOrAssignment()
}

func (p *parser) ifStatement(line int) Stmt {
	statement := &If{}
	for more := true; more; more = p.accept("elseif") {
		branch := Branch{Line: p.token.line}
		branch.Condition = p.expression()
		p.expect("then")
		branch.Body = p.block()
		statement.Branches = append(statement.Branches, branch)
	}
	if p.accept("else") {
		statement.Else = p.block()
	}
	p.expectClosing("end", "if", line)
	return statement
}

func (p *parser) loopBody(opener string, line int, variables ...*Variable) Block {
	p.expect("do")
	p.scope.loops++
	body := p.block(variables...)
	p.scope.loops--
	p.expectClosing("end", opener, line)
	return body
}

func (p *parser) forStatement(line int) Stmt {
	variables := p.variables()
	if len(variables) == 1 && p.accept("=") {
		loop := &NumericFor{Variable: variables[0], Start: p.expression(), Step: Number(1)}
		p.expect(",")
		if loop.Limit = p.expression(); p.accept(",") {
			loop.Step = p.expression()
		}
		loop.Body = p.loopBody("for", line, variables...)
		return loop
	}
	if len(variables) == 1 && p.token.kind != "in" {
		p.failNear("'=' or 'in' expected")
	}
	p.expect("in")
	return &GenericFor{Variables: variables, Values: p.expressions(), Body: p.loopBody("for", line, variables...)}
}

func (p *parser) repeatStatement(line int) Stmt {
	outer := len(p.scope.locals)
	p.scope.loops++
	loop := &Repeat{Body: p.statements()}
	p.scope.loops--
	p.expectClosing("until", "repeat", line)
	loop.Line = p.token.line
	loop.Condition = p.expression()
	p.forget(outer)
	return loop
}

func (p *parser) variables() []*Variable {
	var variables []*Variable
	for more := true; more && len(variables) <= maxLocals; more = p.accept(",") {
		variables = append(variables, p.newVariable(p.name()))
	}
	return variables
}

func (p *parser) functionStatement(line int) Stmt {
	target, isMethod := p.resolve(p.name()), false
	name := []byte(p.previous.text)
	for !isMethod && (p.accept(".") || p.accept(":")) {
		isMethod = p.previous.kind == ":"
		name = append(name, p.previous.kind...)
		target = &Index{Object: target, Key: String(p.name()), Line: line}
		name = append(name, p.previous.text...)
	}
	function := p.function(line, isMethod)
	function.Name = string(name)
	return &Assign{Targets: []Expr{target}, Values: []Expr{function}}
}

func (p *parser) localStatement() Stmt {
	if p.accept("function") {
		v := p.newVariable(p.name())
		p.declare(v)
		function := p.function(v.Line, false)
		function.Name = v.Name
		return &Local{Variables: []*Variable{v}, Values: []Expr{function}, Recursive: true}
	}
	statement := &Local{Variables: p.variables()}
	if p.token.kind == "<" {
		p.fail(noAttribute)
	}
	if p.accept("=") {
		statement.Values = p.expressions()
	}
	for i := range min(len(statement.Variables), len(statement.Values)) {
		nameFunction(statement.Values[i], statement.Variables[i])
	}
	p.declare(statement.Variables...)
	return statement
}

func (p *parser) callOrAssignment() Stmt {
	first := p.token
	target, assignable := p.suffixed()
	if call, ok := target.(*Call); ok {
		return call
	}
	if bareWord := p.previous == first && p.token.kind != "=" && p.token.kind != ","; bareWord {
		switch first.text {
		case "goto":
			p.fail(noGoto)
		case "continue":
			p.fail(noContinue)
		}
	}
	statement := &Assign{}
	for {
		if !assignable {
			p.failNear("syntax error")
		}
		if statement.Targets = append(statement.Targets, target); !p.accept(",") {
			break
		}
		if len(statement.Targets) == maxLocals {
			p.fail(fmt.Sprintf("more than %d variables in one assignment", maxLocals))
		}
		target, assignable = p.suffixed()
	}
	p.expect("=")
	statement.Values = p.expressions()
	for i := range min(len(statement.Targets), len(statement.Values)) {
		nameFunction(statement.Values[i], statement.Targets[i])
	}
	return statement
}

// nameFunction names value, if it is a function, after the variable or field that it is stored in.
func nameFunction(value, target Expr) {
	if function, ok := value.(*Function); ok {
		function.Name = dottedName(target, 0)
	}
}

func dottedName(e Expr, depth int) string {
	switch e := e.(type) {
	case String:
		return string(e)
	case *Variable:
		return e.Name
	case *Global:
		return e.Name
	case *Index:
		if key, ok := e.Key.(String); ok && depth < maxNesting {
			if owner := dottedName(e.Object, depth+1); owner != "" {
				return owner + "." + string(key)
			}
			return string(key)
		}
	}
	return ""
}
