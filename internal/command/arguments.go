package command

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/desktop"
)

// Object is a JSON object whose values are still to be read.
type Object map[string]json.RawMessage

// ParseObject reads raw, which may be empty.
func ParseObject(raw json.RawMessage) (Object, error) {
	var object Object
	if len(raw) > 0 && json.Unmarshal(raw, &object) != nil {
		return nil, desktop.Errorf(desktop.InvalidArgument, "the arguments must be one JSON object").
			WithHint(`write them as {"name": value}`)
	}
	return object, nil
}

// Decode reads object into the command's argument struct. An unknown key is an
// error, as is, for a model, one that MCP does not offer.
func (c *Command) Decode(object Object, forModel bool) (any, error) {
	args, fields := c.NewArgs(), c.Fields()
	hidden := func(f Field) bool { return forModel && !f.OnMCP }
	for _, key := range slices.Sorted(maps.Keys(object)) {
		at := slices.IndexFunc(fields, func(f Field) bool { return f.Name == key })
		if at < 0 || hidden(fields[at]) {
			return nil, c.unknownArgument(key, slices.DeleteFunc(slices.Clone(fields), hidden))
		}
		if err := fields[at].setJSON(args, object[key]); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (c *Command) decodeRaw(raw json.RawMessage, forModel bool) (any, error) {
	object, err := ParseObject(raw)
	if err != nil {
		return nil, err
	}
	return c.Decode(object, forModel)
}

func (c *Command) unknownArgument(key string, fields []Field) error {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	err := desktop.Errorf(desktop.InvalidArgument, "%s has no argument %s", c.Name, Excerpt(key))
	if near := Nearest(key, names); near != "" {
		return err.WithHint("did you mean %s?", near)
	}
	if len(names) == 0 {
		return err.WithHint("it takes none")
	}
	return err.WithHint("it takes %s", strings.Join(names, ", "))
}

// validate checks args against the tags and its own Validate, and gives each
// choice its declared spelling.
func (c *Command) validate(args any) error {
	for _, field := range c.Fields() {
		if !field.Required && len(field.Enum) == 0 {
			continue
		}
		if !field.IsSet(args) {
			if field.Required {
				return desktop.Errorf(desktop.InvalidArgument, "%s needs %s", c.Name, field.Name).WithHint("for example: %s", c.FirstExample())
			}
			continue
		}
		if len(field.Enum) > 0 {
			if err := field.checkChoices(reflect.Indirect(field.in(args))); err != nil {
				return err
			}
		}
	}
	if validator, ok := args.(Validator); ok {
		return validator.Validate()
	}
	return nil
}

func (f Field) checkChoices(value reflect.Value) error {
	if value.Kind() == reflect.Slice {
		for i := range value.Len() {
			if err := f.checkChoices(value.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	at := slices.IndexFunc(f.Enum, func(choice string) bool { return strings.EqualFold(choice, value.String()) })
	if at < 0 {
		return desktop.Errorf(desktop.InvalidArgument, "%s cannot be %s", f.Name, Excerpt(value.String())).
			WithHint("use one of %s", strings.Join(f.Enum, ", "))
	}
	value.SetString(f.Enum[at])
	return nil
}

// FirstExample is the first line of the example.
func (c *Command) FirstExample() string {
	first, _, _ := strings.Cut(c.Example, "\n")
	return first
}

// namedApp is the app argument as it was given, if the command has one.
func (c *Command) namedApp(args any) string {
	for _, field := range c.Fields() {
		if field.Name == "app" && field.in(args).Kind() == reflect.String {
			return field.in(args).String()
		}
	}
	return ""
}
