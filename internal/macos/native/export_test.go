package native

import "reflect"

// Binding is one field of a table.
type Binding struct {
	Table, Class, Symbol string
	Static, Optional     bool
	Type                 reflect.Type
}

// Bindings lists every field of every table.
func Bindings() (all []Binding) {
	var tables []reflect.Type
	for field := range reflect.TypeFor[Core]().Fields() {
		if field.Anonymous {
			tables = append(tables, field.Type)
		}
	}
	for field := range reflect.TypeFor[Frameworks]().Fields() {
		if field.IsExported() {
			tables = append(tables, field.Type.Out(0).Elem())
		}
	}
	for _, table := range tables {
		for field := range table.Fields() {
			b := bindingOf(field)
			all = append(all, Binding{table.Name(), b.class, b.symbol, b.static, b.optional, field.Type})
		}
	}
	return all
}
