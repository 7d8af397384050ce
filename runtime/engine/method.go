package engine

// Method is the whole boundary between the engine and game code. A Lua function and a Go function
// are both one, so a class may be written in either language, or extend one written in the other.
//
// Arguments and results are nil, bool, int, float64, string, geom.Vector, geom.Rotator, an Instance,
// a *Class, a schema.Value, or a []any or map[string]any of those. Anything else is passed along
// unopened. A Method must not keep args, and must be comparable with ==.
type Method interface {
	Call(self Instance, args []any) (any, error)
}

// Func makes a Method of a Go function. T is the receiver's Go type, or one that it embeds.
func Func[T Instance](f func(self T, args []any) (any, error)) Method { return &goMethod[T]{f} }

// Notify makes a Method of a Go function that takes no arguments and cannot fail.
func Notify[T Instance](f func(self T)) Method {
	return Func(func(self T, _ []any) (any, error) {
		f(self)
		return nil, nil
	})
}

type goMethod[T Instance] struct{ f func(T, []any) (any, error) }

func (m *goMethod[T]) Call(self Instance, args []any) (any, error) {
	receiver, ok := As[T](self)
	if !ok {
		return nil, errorAbout(self, "is of the wrong class for this method")
	}
	return m.f(receiver, args)
}

// Named is the method of that name on whichever object it is called for.
// It is looked up at each call, so it follows a reload.
type Named string

// Call runs the method, or sends it if it is an RPC.
func (n Named) Call(self Instance, args []any) (any, error) {
	o := self.Base()
	if rpc := o.shape.layout.RPC(string(n)); rpc != nil && !o.shape.hidesNewerRPC(rpc) {
		return nil, o.CallRPC(rpc, valuesOf(args))
	}
	m := o.shape.methods[string(n)]
	if m == nil {
		return nil, o.class.errNoMethod(string(n))
	}
	return m.Call(self, args)
}

// hook indexes the methods that the engine calls for every object, to save a map lookup each time.
type hook uint8

const (
	hookConstruct hook = iota
	hookPostInitProperties
	hookPreRegisterAllComponents
	hookOnRegister
	hookPostActorCreated
	hookOnConstruction
	hookPreInitializeComponents
	hookInitializeComponent
	hookPostInitializeComponents
	hookPostNetInit
	hookBeginPlay
	hookTick
	hookEndPlay
	hookOnUnregister
	hookDestroyed
	hookCount
)

var hookNames = [hookCount]string{
	"Construct", "PostInitProperties", "PreRegisterAllComponents", "OnRegister", "PostActorCreated",
	"OnConstruction", "PreInitializeComponents", "InitializeComponent", "PostInitializeComponents",
	"PostNetInit", "BeginPlay", "Tick", "EndPlay", "OnUnregister", "Destroyed",
}

// Call runs the class's method of that name, if it has one, after any that a base always runs.
// An error ends that one method: it is reported, and ok is false.
func (o *Object) Call(name string, args ...any) (result any, ok bool) {
	return o.run(name, o.shape.chains[name], args)
}

// HasMethod reports whether Call would run anything.
func (o *Object) HasMethod(name string) bool { return len(o.shape.chains[name]) > 0 }

// Invoke runs m for this object. An error is reported under the label, and ok is false.
func (o *Object) Invoke(label string, m Method, args ...any) (result any, ok bool) {
	if o.isPredicted {
		return o.invokeWrapped(label, m, args)
	}
	return o.invoke(label, m, args)
}

func (o *Object) invoke(label string, m Method, args []any) (result any, ok bool) {
	var err error
	if profile := o.engine.profile; profile == nil {
		result, err = m.Call(o.self, args)
	} else {
		result, err = profile.call(o, label, m, args)
	}
	if err != nil {
		if name, named := m.(Named); named {
			label = string(name)
		}
		o.engine.Report(o, label, err)
	}
	return result, err == nil
}

func (o *Object) notify(h hook, args []any) {
	if chain := o.shape.hooks[h]; chain != nil && o.state != stateEnded {
		o.run(hookNames[h], chain, args)
	}
}

func (o *Object) run(name string, chain []Method, args []any) (result any, ok bool) {
	ok = true
	for _, m := range chain {
		if o.state == stateEnded {
			break
		}
		var succeeded bool
		result, succeeded = o.Invoke(name, m, args...)
		ok = ok && succeeded
	}
	return result, ok
}
