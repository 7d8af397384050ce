package bind

// Go has no variadic generics, so each count of parameters has its own four constructors.

// TryFn0 is a body with no parameters and a result, that may fail.
func TryFn0[S, R any](result Type[R], f func(S) (R, error)) Body[S] {
	body := Body[S]{results: result.results()}
	body.run = func(call Call, self S, _ int) int {
		value, err := f(self)
		return result.give(call, value, err)
	}
	return body
}

// Fn0 is a body with no parameters and a result.
func Fn0[S, R any](result Type[R], f func(S) R) Body[S] {
	return TryFn0(result, func(self S) (R, error) { return f(self), nil })
}

// Try0 is a body with no parameters, that may fail.
func Try0[S any](f func(S) error) Body[S] {
	return TryFn0(noResult, func(self S) (nothing, error) { return nothing{}, f(self) })
}

// Do0 is a body with no parameters.
func Do0[S any](f func(S)) Body[S] {
	return TryFn0(noResult, func(self S) (nothing, error) {
		f(self)
		return nothing{}, nil
	})
}

// TryFn1 is a body with one parameter and a result, that may fail.
func TryFn1[S, A, R any](a Param[A], result Type[R], f func(S, A) (R, error)) Body[S] {
	body := Body[S]{results: result.results()}
	argA := addParam(&body, a)
	body.run = func(call Call, self S, first int) int {
		value, err := f(self, argA.get(call, first))
		return result.give(call, value, err)
	}
	return body
}

// Fn1 is a body with one parameter and a result.
func Fn1[S, A, R any](a Param[A], result Type[R], f func(S, A) R) Body[S] {
	return TryFn1(a, result, func(self S, a A) (R, error) { return f(self, a), nil })
}

// Try1 is a body with one parameter, that may fail.
func Try1[S, A any](a Param[A], f func(S, A) error) Body[S] {
	return TryFn1(a, noResult, func(self S, a A) (nothing, error) { return nothing{}, f(self, a) })
}

// Do1 is a body with one parameter.
func Do1[S, A any](a Param[A], f func(S, A)) Body[S] {
	return TryFn1(a, noResult, func(self S, a A) (nothing, error) {
		f(self, a)
		return nothing{}, nil
	})
}

// TryFn2 is a body with two parameters and a result, that may fail.
func TryFn2[S, A, B, R any](a Param[A], b Param[B], result Type[R], f func(S, A, B) (R, error)) Body[S] {
	body := Body[S]{results: result.results()}
	argA, argB := addParam(&body, a), addParam(&body, b)
	body.run = func(call Call, self S, first int) int {
		value, err := f(self, argA.get(call, first), argB.get(call, first))
		return result.give(call, value, err)
	}
	return body
}

// Fn2 is a body with two parameters and a result.
func Fn2[S, A, B, R any](a Param[A], b Param[B], result Type[R], f func(S, A, B) R) Body[S] {
	return TryFn2(a, b, result, func(self S, a A, b B) (R, error) { return f(self, a, b), nil })
}

// Try2 is a body with two parameters, that may fail.
func Try2[S, A, B any](a Param[A], b Param[B], f func(S, A, B) error) Body[S] {
	return TryFn2(a, b, noResult, func(self S, a A, b B) (nothing, error) { return nothing{}, f(self, a, b) })
}

// Do2 is a body with two parameters.
func Do2[S, A, B any](a Param[A], b Param[B], f func(S, A, B)) Body[S] {
	return TryFn2(a, b, noResult, func(self S, a A, b B) (nothing, error) {
		f(self, a, b)
		return nothing{}, nil
	})
}

// TryFn3 is a body with three parameters and a result, that may fail.
func TryFn3[S, A, B, C, R any](a Param[A], b Param[B], c Param[C], result Type[R], f func(S, A, B, C) (R, error)) Body[S] {
	body := Body[S]{results: result.results()}
	argA, argB, argC := addParam(&body, a), addParam(&body, b), addParam(&body, c)
	body.run = func(call Call, self S, first int) int {
		value, err := f(self, argA.get(call, first), argB.get(call, first), argC.get(call, first))
		return result.give(call, value, err)
	}
	return body
}

// Fn3 is a body with three parameters and a result.
func Fn3[S, A, B, C, R any](a Param[A], b Param[B], c Param[C], result Type[R], f func(S, A, B, C) R) Body[S] {
	return TryFn3(a, b, c, result, func(self S, a A, b B, c C) (R, error) { return f(self, a, b, c), nil })
}

// Try3 is a body with three parameters, that may fail.
func Try3[S, A, B, C any](a Param[A], b Param[B], c Param[C], f func(S, A, B, C) error) Body[S] {
	return TryFn3(a, b, c, noResult, func(self S, a A, b B, c C) (nothing, error) { return nothing{}, f(self, a, b, c) })
}

// Do3 is a body with three parameters.
func Do3[S, A, B, C any](a Param[A], b Param[B], c Param[C], f func(S, A, B, C)) Body[S] {
	return TryFn3(a, b, c, noResult, func(self S, a A, b B, c C) (nothing, error) {
		f(self, a, b, c)
		return nothing{}, nil
	})
}

// Do4 is a body with four parameters.
func Do4[S, A, B, C, D any](a Param[A], b Param[B], c Param[C], d Param[D], f func(S, A, B, C, D)) Body[S] {
	var body Body[S]
	argA, argB, argC, argD := addParam(&body, a), addParam(&body, b), addParam(&body, c), addParam(&body, d)
	body.run = func(call Call, self S, first int) int {
		f(self, argA.get(call, first), argB.get(call, first), argC.get(call, first), argD.get(call, first))
		return 0
	}
	return body
}
