package viewport

import (
	"reflect"
	"testing"

	"github.com/gamehost/gamehost/runtime/display"
)

// spoil makes a zero value into another.
func spoil(t *testing.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("other")
	case reflect.Float64:
		v.SetFloat(1)
	case reflect.Int:
		v.SetInt(1)
	case reflect.Uint64:
		v.SetUint(1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case reflect.Struct:
		spoil(t, v.Field(0))
	default:
		t.Fatalf("teach this test to change a %s", v.Type())
	}
}

func TestAChangeOfAnyFieldOfAVisualIsNoticed(t *testing.T) {
	for i := range reflect.TypeFor[display.VisualView]().NumField() {
		var before, after display.VisualView
		spoil(t, reflect.ValueOf(&after).Elem().Field(i))
		name := reflect.TypeFor[display.VisualView]().Field(i).Name
		if isPose := name == "Location" || name == "Yaw"; sameLook(&before, &after) != isPose {
			t.Errorf("sameLook is %v after a change of %s", !isPose, name)
		}
	}
}
