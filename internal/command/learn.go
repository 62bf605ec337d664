package command

import (
	"context"
	_ "embed" // For the skill.
	"strings"
)

//go:embed SKILL.md
var skill string

type skillText struct {
	Skill string `json:"skill"`
}

func (s skillText) Text() string { return strings.TrimSuffix(s.Skill, "\n") }

func learnCommand() *Command {
	return Define(Spec{
		Name:    "learn",
		Summary: "Print the guide for an agent, as a skill file",
		Example: "deskhand learn > SKILL.md",
		Kind:    Manages,
		Place:   InCaller,
	}, func(context.Context, *Call, struct{}) (skillText, error) { return skillText{skill}, nil })
}
