package native_test

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/macos/native"
	"github.com/deskhand/deskhand/internal/macos/standin"
)

// cType spells a C type by its machine representation, as goType does.
func cType(kind dwarf.Type) string {
	switch kind := kind.(type) {
	case *dwarf.TypedefType:
		if kind.Name == "Boolean" {
			return "bool"
		}
		return cType(kind.Type)
	case *dwarf.QualType:
		return cType(kind.Type)
	case *dwarf.BoolType:
		return "bool"
	case *dwarf.IntType:
		return fmt.Sprint("int", 8*kind.Size())
	case *dwarf.UintType, *dwarf.UcharType:
		return fmt.Sprint("uint", 8*kind.Size())
	case *dwarf.FloatType:
		return fmt.Sprint("float", 8*kind.Size())
	case *dwarf.StructType:
		if kind.StructName != "" {
			return "opaque"
		}
		var fields []string
		for _, field := range kind.Field {
			fields = append(fields, cType(field.Type))
		}
		return fmt.Sprint(fields)
	case *dwarf.PtrType:
		return pointerTo(cType(kind.Type))
	default:
		return "opaque"
	}
}

func pointerTo(target string) string {
	if target == "opaque" || target == "uint8" {
		return "pointer"
	}
	return "*" + target
}

func goType(kind reflect.Type) string {
	switch kind.Kind() {
	case reflect.Uintptr, reflect.UnsafePointer, reflect.String:
		return "pointer"
	case reflect.Pointer:
		return pointerTo(goType(kind.Elem()))
	case reflect.Struct:
		var fields []string
		for field := range kind.Fields() {
			fields = append(fields, goType(field.Type))
		}
		return fmt.Sprint(fields)
	default:
		return kind.Kind().String()
	}
}

// prototypes gives the result, then the parameters, of each function that the
// compiler saw in the stand-in.
func prototypes(t *testing.T) map[string][]string {
	t.Helper()
	path, err := standin.Build(t.TempDir())
	must(t, err)
	file, err := elf.Open(path)
	must(t, err)
	defer func() { must(t, file.Close()) }()
	data, err := file.DWARF()
	must(t, err)

	all, function := map[string][]string{"malloc": {"pointer", "uint64"}}, ""
	for reader := data.Reader(); ; {
		entry, err := reader.Next()
		if must(t, err); entry == nil {
			return all
		}
		kind := "void"
		if offset, ok := entry.Val(dwarf.AttrType).(dwarf.Offset); ok {
			declared, err := data.Type(offset)
			must(t, err)
			kind = cType(declared)
		}
		switch {
		case entry.Tag == dwarf.TagSubprogram && entry.Val(dwarf.AttrLowpc) != nil:
			function, _ = entry.Val(dwarf.AttrName).(string)
			all[function] = []string{kind}
		case entry.Tag == dwarf.TagFormalParameter:
			all[function] = append(all[function], kind)
		default:
			function = ""
		}
	}
}

func TestWidthsMatchTheCPrototypes(t *testing.T) {
	declared := prototypes(t)
	for _, b := range native.Bindings() {
		if b.Type.Kind() != reflect.Func {
			continue
		}
		name, bound := b.Symbol, []string{"void"}
		for kind := range b.Type.Outs() {
			bound[0] = goType(kind)
		}
		for kind := range b.Type.Ins() {
			bound = append(bound, goType(kind))
		}
		if b.Static {
			name, bound = "class_"+name, slices.Insert(bound, 1, "pointer")
		}
		if b.Class != "" {
			name, bound = b.Class+"__"+strings.ReplaceAll(name, ":", "_"), slices.Insert(bound, 2, "pointer")
		}
		if !slices.Equal(bound, declared[name]) {
			t.Errorf("%s is bound as %v, but C has %v", name, bound, declared[name])
		}
	}
}
