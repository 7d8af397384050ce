// Package syntax parses Lua 5.1 into a tree whose names are already resolved.
package syntax

// Variable is one declaration of a local.
type Variable struct {
	Name     string
	Line     int
	Owner    *Function
	Captured bool // by a function inside Owner
}

// Expr is one of the expression types of this file.
type Expr interface{ expr() }

type (
	// Nil is the constant nil.
	Nil struct{}
	// Bool is true or false.
	Bool bool
	// Number is a numeric constant.
	Number float64
	// String is a string constant.
	String string
	// Varargs is "...".
	Varargs struct{}

	// Global is a name that no local declares.
	Global struct {
		Name string
		Line int
	}
	// Index is Object[Key] or Object.Key.
	Index struct {
		Object, Key Expr
		Line        int
	}
	// Call is Callee(Args), or Callee:Method(Args).
	Call struct {
		Callee Expr
		Method string
		Args   []Expr
		Line   int
	}
	// Single is a call or "..." cut to one value.
	Single struct{ Inner Expr }
	// Unary is "-", "not" or "#".
	Unary struct {
		Op      string
		Operand Expr
		Line    int
	}
	// Binary is any operator between two operands, as it is spelt.
	Binary struct {
		Op          string
		Left, Right Expr
		Line        int
	}
	// Table is a constructor.
	Table struct {
		Fields []Field
		Line   int
	}
	// Function is a function, or a whole file.
	Function struct {
		Name          string // what it is assigned to where it is written, or ""
		Params        []*Variable
		IsVararg      bool
		Body          Block
		Line, EndLine int
		Source        string
	}
)

// Field is an entry of a constructor. Key is nil for a list item.
type Field struct{ Key, Value Expr }

func (Nil) expr()       {}
func (Bool) expr()      {}
func (Number) expr()    {}
func (String) expr()    {}
func (Varargs) expr()   {}
func (*Variable) expr() {}
func (*Global) expr()   {}
func (*Index) expr()    {}
func (*Call) expr()     {}
func (*Single) expr()   {}
func (*Unary) expr()    {}
func (*Binary) expr()   {}
func (*Table) expr()    {}
func (*Function) expr() {}

// IsMultiple reports whether e may give any number of values.
func IsMultiple(e Expr) bool {
	switch e.(type) {
	case *Call, Varargs:
		return true
	}
	return false
}

// Block is a run of statements with a scope of its own.
type Block []Statement

// Statement is a statement with the line on which it begins.
type Statement struct {
	Line int
	Stmt Stmt
}

// Stmt is a Block, a *Call, or one of the types below.
type Stmt interface{ stmt() }

type (
	// Local declares variables. Recursive marks "local function", whose value can see its variable.
	Local struct {
		Variables []*Variable
		Values    []Expr
		Recursive bool
	}
	// Assign is an assignment or a function statement.
	Assign struct{ Targets, Values []Expr }
	// If holds the "if" and each "elseif".
	If struct {
		Branches []Branch
		Else     Block
	}
	// While is a while loop.
	While Branch
	// Repeat is a repeat loop. Its condition can see the locals of its body.
	Repeat Branch
	// NumericFor is "for Variable = Start, Limit, Step".
	NumericFor struct {
		Variable           *Variable
		Start, Limit, Step Expr
		Body               Block
	}
	// GenericFor is "for Variables in Values".
	GenericFor struct {
		Variables []*Variable
		Values    []Expr
		Body      Block
	}
	// Return is a return statement.
	Return struct{ Values []Expr }
	// Break is a break statement.
	Break struct{}
)

// Branch is a condition with its block.
type Branch struct {
	Condition Expr
	Body      Block
	Line      int // where the condition begins
}

func (Block) stmt()       {}
func (*Call) stmt()       {}
func (*Local) stmt()      {}
func (*Assign) stmt()     {}
func (*If) stmt()         {}
func (*While) stmt()      {}
func (*Repeat) stmt()     {}
func (*NumericFor) stmt() {}
func (*GenericFor) stmt() {}
func (*Return) stmt()     {}
func (Break) stmt()       {}
