package native

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/deskhand/deskhand/desktop"
)

// Symbols gives the address of a library's symbol, or 0.
type Symbols func(name string) uintptr

// Loader opens the library at a path.
type Loader func(path string) (Symbols, error)

// Dlopen is the system's [Loader].
func Dlopen(path string) (Symbols, error) {
	library, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, fmt.Errorf("open the library: %w", err)
	}
	return func(name string) uintptr {
		address, _ := purego.Dlsym(library, name)
		return address
	}, nil
}

// binding is what a table's field asks for.
type binding struct {
	// symbol is a C name, or for a method its selector.
	symbol string
	// class is empty except for a method.
	class                     string
	static, optional, address bool
}

func bindingOf(field reflect.StructField) binding {
	parts := strings.Split(field.Tag.Get("c")+field.Tag.Get("objc"), ",")
	b := binding{
		symbol:   cmp.Or(parts[0], field.Name),
		optional: slices.Contains(parts[1:], "optional"),
		address:  slices.Contains(parts[1:], "address"),
	}
	if class, selector, isMethod := strings.Cut(strings.Trim(b.symbol, "+-[]"), " "); isMethod {
		b.class, b.symbol, b.static = class, selector, b.symbol[0] == '+'
	}
	return b
}

// pathOf finds a table's library by the table's name.
func pathOf(name string) string {
	switch name {
	case "LibSystem":
		return "/usr/lib/libSystem.B.dylib"
	case "LibObjC":
		return "/usr/lib/libobjc.A.dylib"
	case "SkyLight":
		return "/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight"
	default:
		return "/System/Library/Frameworks/" + name + ".framework/" + name
	}
}

// bind fills the table that pointer points to. Only methods need objc.
func bind(load Loader, objc *LibObjC, pointer any) error {
	table := reflect.ValueOf(pointer).Elem()
	name := table.Type().Name()
	unsupported := func(reason any) error {
		return desktop.Errorf(desktop.Unsupported, "%s cannot be used on this system: %v", name, reason).
			WithHint("run `deskhand doctor` to see what this version of macOS offers")
	}
	symbols, err := load(pathOf(name))
	if err != nil {
		return unsupported(err)
	}
	for field, value := range table.Fields() {
		b := bindingOf(field)
		if b.class != "" {
			if !objc.bindMethod(value, b) {
				return unsupported("it has no class " + b.class)
			}
		} else if address := symbols(b.symbol); address != 0 {
			bindSymbol(value, b, address)
		} else if !b.optional {
			return unsupported("it has no " + b.symbol)
		}
	}
	return nil
}

func bindSymbol(field reflect.Value, b binding, address uintptr) {
	switch {
	case field.Kind() == reflect.Func:
		purego.RegisterFunc(field.Addr().Interface(), address)
	case b.address:
		field.SetUint(uint64(address))
	default:
		field.SetUint(**(**uint64)(unsafe.Pointer(&address)))
	}
}

// bindMethod gives objc_msgSend the method's own shape, and reports whether the
// class exists.
func (objc *LibObjC) bindMethod(field reflect.Value, b binding) bool {
	class, selector := objc.GetClass(b.class), objc.Selector(b.symbol)
	if class == 0 {
		return false
	}
	if b.optional && objc.InstanceMethod(class, selector) == 0 {
		return true
	}
	in, out := slices.Collect(field.Type().Ins()), slices.Collect(field.Type().Outs())
	if b.static {
		in = slices.Insert(in, 0, reflect.TypeFor[Ref]())
	}
	entry := objc.MsgSend
	const largestInRegisters = 16
	if runtime.GOARCH == "amd64" && len(out) == 1 && out[0].Size() > largestInRegisters {
		entry = objc.MsgSendStret
	}
	send := reflect.New(reflect.FuncOf(slices.Insert(in, 1, reflect.TypeFor[Ref]()), out, false))
	purego.RegisterFunc(send.Interface(), uintptr(entry))
	field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
		if b.static {
			args = slices.Insert(args, 0, reflect.ValueOf(class))
		}
		return send.Elem().Call(slices.Insert(args, 1, reflect.ValueOf(selector)))
	}))
	return true
}
