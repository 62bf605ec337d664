package mcp

import (
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deskhand/deskhand/internal/command"
)

// schema is the part of JSON Schema that every client accepts.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

// describe writes the tools out. An argument that many tools share is explained
// where it first appears, since every word is paid for in every conversation.
func describe(tools []*tool) []*sdk.Tool {
	const many = 3
	type meaning struct{ name, help string }
	uses := map[meaning]int{}
	described := make([]*sdk.Tool, len(tools))
	inputs := make([]*schema, len(tools))
	for i, t := range tools {
		inputs[i] = t.schema()
		described[i] = &sdk.Tool{Name: t.name, Description: t.description(), InputSchema: inputs[i], Annotations: t.annotations()}
		for name, property := range inputs[i].Properties {
			uses[meaning{name, property.Description}]++
		}
	}
	explained := map[meaning]bool{}
	for _, input := range inputs {
		for name, property := range input.Properties {
			key := meaning{name, property.Description}
			if uses[key] >= many && explained[key] {
				property.Description = ""
			}
			explained[key] = true
		}
	}
	return described
}

func (t *tool) schema() *schema {
	input := &schema{Type: "object", Properties: map[string]*schema{}}
	if actions := t.actions(); actions != nil {
		input.Properties[selector] = &schema{Type: "string", Enum: actions}
		if t.fallback() == nil {
			input.Required = []string{selector}
		}
	}
	for _, m := range t.members {
		for _, field := range offered(m.cmd) {
			property := propertyOf(field)
			first, shared := input.Properties[field.Name]
			switch {
			case !shared:
				input.Properties[field.Name] = property
			case first.Type != property.Type:
				// Every scalar may be given as a string.
				*first = schema{Type: "string", Description: first.Description}
			case !slices.Equal(first.Enum, property.Enum):
				first.Enum = nil
			}
			if field.Required && len(t.members) == 1 {
				input.Required = append(input.Required, field.Name)
			}
		}
	}
	return input
}

func offered(cmd *command.Command) []command.Field {
	return slices.DeleteFunc(slices.Clone(cmd.Fields()), func(f command.Field) bool { return !f.OnMCP })
}

func propertyOf(field command.Field) *schema {
	property := &schema{Type: string(field.Type), Description: withoutDashes(field.Help), Enum: field.Enum}
	switch field.Type {
	case command.Duration:
		property.Type = "string"
	case command.Strings:
		property.Type, property.Enum, property.Items = "array", nil, &schema{Type: "string", Enum: field.Enum}
	case command.Objects:
		property.Type, property.Items = "array", &schema{Type: "object"}
	case command.String, command.Boolean, command.Integer, command.Number:
	}
	return property
}

// withoutDashes respells "--window-id" in a help text as "window_id".
func withoutDashes(help string) string {
	words := strings.Split(help, " ")
	for i, word := range words {
		if before, flag, ok := strings.Cut(word, "--"); ok && flag != "" {
			words[i] = before + strings.ReplaceAll(flag, "-", "_")
		}
	}
	return strings.Join(words, " ")
}

// description gives each action with the arguments that set it apart.
func (t *tool) description() string {
	const common = 4
	if len(t.members) == 1 {
		return withoutDashes(t.members[0].cmd.Summary)
	}
	takers := map[string]int{}
	for _, m := range t.members {
		for _, field := range offered(m.cmd) {
			takers[field.Name]++
		}
	}
	lines := make([]string, len(t.members))
	for i, m := range t.members {
		var own []string
		for _, field := range offered(m.cmd) {
			if field.Required || takers[field.Name] < min(common, len(t.members)) {
				own = append(own, field.Name)
			}
		}
		lines[i] = m.action
		if own != nil {
			lines[i] += "(" + strings.Join(own, ",") + ")"
		}
		lines[i] += ": " + withoutDashes(m.cmd.Summary)
	}
	return strings.Join(lines, "\n")
}

func (t *tool) annotations() *sdk.ToolAnnotations {
	if !slices.ContainsFunc(t.members, func(m member) bool { return m.cmd.Kind == command.Acts }) {
		return &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return &sdk.ToolAnnotations{DestructiveHint: new(slices.ContainsFunc(t.members, func(m member) bool { return m.cmd.Destructive }))}
}
