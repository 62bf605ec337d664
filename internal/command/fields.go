package command

import (
	"bytes"
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/deskhand/deskhand/desktop"
)

// Type is the kind of value that an argument takes.
type Type string

// The types.
const (
	String   Type = "string"
	Boolean  Type = "boolean"
	Integer  Type = "integer"
	Number   Type = "number"
	Duration Type = "duration"
	Strings  Type = "strings"
	// Objects is a JSON array, such as the steps of a batch.
	Objects Type = "objects"
)

// Field is one argument, as its struct tags describe it.
type Field struct {
	// Name is the JSON key: "window_id".
	Name string
	Help string
	// Positional names the argument in a usage line, if it needs no flag.
	Positional string
	Aliases    []string
	Enum       []string
	Type       Type
	Required   bool
	// OnCLI and OnMCP are false for the tags cli:"-" and mcp:"-".
	OnCLI, OnMCP bool

	index []int
}

// Flag is the field's name on the command line, without dashes in front.
func (f Field) Flag() string { return strings.ReplaceAll(f.Name, "_", "-") }

// FieldsOf lists the fields of the struct A, those of embedded structs included.
func FieldsOf[A any]() []Field {
	var fields []Field
	for _, member := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if member.Anonymous || !member.IsExported() || name == "" || name == "-" {
			continue
		}
		fields = append(fields, Field{
			Name:       name,
			Help:       member.Tag.Get("help"),
			Positional: member.Tag.Get("arg"),
			Aliases:    commaList(member.Tag.Get("alias")),
			Enum:       commaList(member.Tag.Get("enum")),
			Type:       typeOf(member.Type),
			Required:   member.Tag.Get("required") == "true",
			OnCLI:      member.Tag.Get("cli") != "-",
			OnMCP:      member.Tag.Get("mcp") != "-",
			index:      member.Index,
		})
	}
	return fields
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func typeOf(t reflect.Type) Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	switch {
	case t == reflect.TypeFor[desktop.Duration]():
		return Duration
	case t.Kind() == reflect.String, t == reflect.TypeFor[[]byte](),
		reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return String
	case t.Kind() == reflect.Bool:
		return Boolean
	case zero.CanInt(), zero.CanUint():
		return Integer
	case zero.CanFloat():
		return Number
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.String:
		return Strings
	default:
		return Objects
	}
}

func (f Field) in(args any) reflect.Value { return reflect.ValueOf(args).Elem().FieldByIndex(f.index) }

// IsSet reports whether args gives the field a value other than the default.
func (f Field) IsSet(args any) bool { return !f.in(args).IsZero() }

// Set reads text into the field of args, which comes from [Command.NewArgs].
// A list grows by one item.
func (f Field) Set(args any, text string) error {
	if !utf8.ValidString(text) {
		return f.invalid("UTF-8 text")
	}
	value := f.in(args)
	if value.Kind() == reflect.Pointer {
		value.Set(reflect.New(value.Type().Elem()))
		value = value.Elem()
	}
	if parser, ok := reflect.TypeAssert[encoding.TextUnmarshaler](value.Addr()); ok {
		if err := parser.UnmarshalText([]byte(text)); err != nil {
			return desktop.Errorf(desktop.InvalidArgument, "%s: %w", f.Name, err).WithHint("%s", desktop.AsError(err).Hint)
		}
		return nil
	}
	switch f.Type {
	case Boolean:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return f.invalid("true or false")
		}
		value.SetBool(truth)
	case Integer:
		return f.setInteger(value, text)
	case Number:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return f.invalid("a number")
		}
		value.SetFloat(number)
	case Strings:
		value.Set(reflect.Append(value, reflect.ValueOf(text).Convert(value.Type().Elem())))
	case Objects:
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(value.Addr().Interface()); err != nil {
			return f.invalid("a JSON array (" + err.Error() + ")")
		}
	case String, Duration:
		if value.Kind() == reflect.String {
			value.SetString(text)
		} else if json.Unmarshal([]byte(strconv.Quote(text)), value.Addr().Interface()) != nil {
			return f.invalid("base64")
		}
	}
	return nil
}

// setInteger also takes 3.0, as models write it, and 0x2a, as X11 tools print
// window IDs. A leading zero does not mean octal.
func (f Field) setInteger(value reflect.Value, text string) error {
	text, base := strings.TrimSuffix(text, ".0"), 10
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = digits, 16
	}
	if value.CanUint() {
		number, err := strconv.ParseUint(text, base, value.Type().Bits())
		if err != nil {
			return f.invalid("a whole number, 0 or more")
		}
		value.SetUint(number)
		return nil
	}
	number, err := strconv.ParseInt(text, base, value.Type().Bits())
	if err != nil {
		return f.invalid("a whole number")
	}
	value.SetInt(number)
	return nil
}

// setJSON takes any scalar that reads as the field's type, and one string in
// place of a list.
func (f Field) setJSON(args any, raw json.RawMessage) error {
	switch {
	case bytes.Equal(raw, []byte("null")):
		return nil
	case raw[0] == '"':
		var text string
		if err := json.Unmarshal(raw, &text); err != nil {
			return f.invalid("a string")
		}
		return f.Set(args, text)
	case raw[0] == '[' && f.Type == Strings:
		if json.Unmarshal(raw, f.in(args).Addr().Interface()) != nil {
			return f.invalid("a list of strings")
		}
		return nil
	case (raw[0] == '[' || raw[0] == '{') && f.Type != Objects:
		return f.invalid("of type " + string(f.Type))
	default:
		return f.Set(args, string(raw))
	}
}

// invalid leaves the value out, since it may be text that was meant to be typed.
func (f Field) invalid(want string) error {
	err := desktop.Errorf(desktop.InvalidArgument, "%s must be %s", f.Name, want)
	if f.Help == "" {
		return err.WithHint("correct it and run the command again")
	}
	return err.WithHint("%s: %s", f.Name, f.Help)
}
