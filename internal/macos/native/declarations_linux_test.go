package native_test

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/internal/macos/native"
)

// The declarations were generated from Apple's SDK by another project.
const (
	sdkPackage = "@nativescript/macos-node-api@0.4.0"
	sdkDigest  = "fa49477022566ede234db5274ea3a2e1d0b63009db3b1b1c3bc9b8789ad554f6"
	sdkFolder  = "../../../.tools/macos-declarations"
)

// undeclared gives what the declarations lack, with the reason.
func undeclared() map[string]string {
	const private, compiler, valueless = "private", "part of the compiler's ABI", "declared without its value"
	return map[string]string{
		"_AXUIElementGetWindow": private, "CGEventSetWindowLocation": private, "responsibility_get_pid_responsible_for_pid": private,
		"CGSMainConnectionID": private, "CGSCopyManagedDisplaySpaces": private, "SLSCopySpacesForWindows": private,
		"AllSpaces": private, "FieldWindowNumber": private,
		"objc_autoreleasePoolPush": compiler, "objc_autoreleasePoolPop": compiler, "objc_msgSend_stret": "amd64 only",
		"procBSDInfo": valueless, "KeyActionDown": valueless, "LayoutCommand": valueless, "LayoutShift": valueless,
	}
}

func fetchSDK(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(sdkFolder); err == nil {
		return
	}
	run := func(dir string, argv ...string) {
		cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", argv, err, out)
		}
	}
	must(t, os.MkdirAll(filepath.Dir(sdkFolder), 0o750))
	dir, err := os.MkdirTemp(filepath.Dir(sdkFolder), "fetch")
	must(t, err)
	defer func() { must(t, os.RemoveAll(dir)) }()
	run(dir, "npm", "pack", sdkPackage)
	const archive = "nativescript-macos-node-api-0.4.0.tgz"
	content, err := os.ReadFile(filepath.Join(dir, archive))
	must(t, err)
	if digest := fmt.Sprintf("%x", sha256.Sum256(content)); digest != sdkDigest {
		t.Fatalf("%s has the digest %s", sdkPackage, digest)
	}
	run(dir, "tar", "xzf", archive, "package/types")
	must(t, os.Rename(filepath.Join(dir, "package", "types"), sdkFolder))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sdk holds each declaration's text after its name. Functions and variables are
// under "File.name", and members under "Type.name" or "Type.static name".
type sdk struct {
	text    map[string]string
	extends map[string]string
}

func readSDK(t *testing.T) sdk {
	t.Helper()
	fetchSDK(t)
	s := sdk{map[string]string{}, map[string]string{}}
	for file := range strings.FieldsSeq("Runtime CoreFoundation CoreGraphics ApplicationServices Carbon CoreServices Foundation AppKit ScreenCaptureKit Vision") {
		content, err := os.ReadFile(filepath.Join(sdkFolder, file+".d.ts"))
		must(t, err)
		owner := file
		for line := range strings.Lines(string(content)) {
			line = strings.TrimSuffix(line, "\n")
			member, isMember := strings.CutPrefix(line, "  ")
			words := strings.Fields(line)
			if !isMember && len(words) < 3 {
				continue
			}
			if !isMember {
				member, owner = strings.Join(words[2:], " "), file
			}
			member = strings.Replace(member, "readonly ", "", 1)
			cut := strings.IndexAny(member+"(", "(:<")
			s.text[owner+"."+member[:cut]] = member[cut:]
			if !isMember {
				owner = strings.FieldsFunc(words[2], func(r rune) bool { return r == ':' || r == '<' })[0]
				if i := slices.Index(words, "extends"); i > 0 {
					s.extends[owner] = words[i+1]
				}
			}
		}
	}
	return s
}

// find gives a binding's declaration, which must be in the library that it is bound from.
func (s sdk) find(b native.Binding) (string, bool) {
	owners := map[string][]string{"LibSystem": {"Runtime"}, "LibObjC": {"Runtime"}, "Carbon": {"Carbon", "CoreServices"}}[b.Table]
	owners = append(owners, b.Table)
	name := b.Symbol
	if b.Class != "" {
		parts := strings.Split(strings.TrimSuffix(name, ":"), ":")
		for i := 1; i < len(parts); i++ {
			parts[i] = strings.ToUpper(parts[i][:1]) + parts[i][1:]
		}
		if name, owners = strings.Join(parts, ""), nil; b.Static {
			name = "static " + name
		}
		for class := b.Class; class != ""; class = s.extends[class] {
			owners = append(owners, class)
		}
	}
	for _, owner := range owners {
		if text, ok := s.text[owner+"."+name]; ok {
			return text, true
		}
	}
	return "", false
}

// shape reduces a declaration to the kinds of its parameters and its result.
func shape(declaration string) []string {
	callbacks, generics := regexp.MustCompile(`: \([^()]*\) => [\w.]+`), regexp.MustCompile(`<[^<>]*>`)
	// A class method that returns its own class takes that class as "this".
	if _, rest, typed := strings.Cut(declaration, "(this: This"); typed {
		declaration = rest
	}
	declaration = callbacks.ReplaceAllString(declaration, ": callback")
	for generics.MatchString(declaration) {
		declaration = generics.ReplaceAllString(declaration, "")
	}
	var kinds []string
	for _, match := range regexp.MustCompile(`: ([\w.]+)`).FindAllStringSubmatch(declaration, -1) {
		switch kind := match[1]; kind {
		case "number", "interop.Enum", "boolean":
			kinds = append(kinds, "scalar")
		case "void", "CGPoint", "CGRect", "CFRange":
			kinds = append(kinds, strings.TrimPrefix(strings.TrimPrefix(kind, "CG"), "CF"))
		default:
			kinds = append(kinds, "pointer")
		}
	}
	return kinds
}

func goShape(b native.Binding) []string {
	var kinds []string
	for _, kind := range slices.Concat(slices.Collect(b.Type.Ins()), slices.Collect(b.Type.Outs())) {
		switch kind.Kind() {
		case reflect.Struct:
			kinds = append(kinds, kind.Name())
		case reflect.Pointer, reflect.UnsafePointer, reflect.Uintptr, reflect.String:
			kinds = append(kinds, "pointer")
		default:
			kinds = append(kinds, "scalar")
		}
	}
	if b.Class != "" && !b.Static {
		kinds = kinds[1:]
	}
	if b.Type.NumOut() == 0 {
		kinds = append(kinds, "void")
	}
	return kinds
}

func TestBindingsMatchTheSDK(t *testing.T) {
	s := readSDK(t)
	for _, b := range native.Bindings() {
		declaration, found := s.find(b)
		reason, excused := undeclared()[b.Symbol]
		switch {
		case found == excused:
			t.Errorf("%s %s %s: declared is %t, and so is being listed as undeclared", b.Table, b.Class, b.Symbol, found)
		case reason == "private" && !b.Optional && b.Table != "SkyLight":
			t.Errorf("%s is private but not optional", b.Symbol)
		case excused || b.Type.Kind() != reflect.Func:
		case !slices.Equal(shape(declaration), goShape(b)):
			t.Errorf("%s %s is bound as %v and declared as %s", b.Class, b.Symbol, goShape(b), declaration)
		case b.Class != "" && strings.Count(b.Symbol, ":") != len(goShape(b))-1:
			t.Errorf("%s has the wrong number of colons", b.Symbol)
		}
	}
}

func TestConstantsMatchTheSDK(t *testing.T) {
	s := readSDK(t)
	file, err := parser.ParseFile(token.NewFileSet(), "constants.go", nil, parser.ParseComments)
	must(t, err)
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		name, source := spec.Names[0].Name, strings.TrimSpace(spec.Comment.Text())
		if _, excused := undeclared()[name]; excused && source == "" {
			continue
		}
		value, err := strconv.ParseInt(types.ExprString(spec.Values[0]), 0, 64)
		must(t, err)
		if declared := s.text[source]; declared != fmt.Sprintf(": %d,", value) {
			t.Errorf("%s is %d, but %q is declared as %q", name, value, source, declared)
		}
	}
}

// The declarations show variadic functions as fixed ones, hence this list.
func TestNothingVariadicIsBound(t *testing.T) {
	variadic := regexp.MustCompile(`^(CGEventCreateScrollWheelEvent|NSLog|CFLog|CFString(CreateWith|Append)Format|.*printf|.*scanf|syslog|open|openat|fcntl|ioctl|syscall|` +
		`.*WithObjects:|.*WithObjectsAndKeys:|.*[fF]ormat:)$`)
	for _, b := range native.Bindings() {
		// objc_msgSend is only ever called with one method's fixed shape.
		if b.Type.Kind() == reflect.Func && (variadic.MatchString(b.Symbol) || b.Type.IsVariadic() || strings.HasPrefix(b.Symbol, "objc_msgSend")) {
			t.Errorf("%s is variadic", b.Symbol)
		}
	}
}
