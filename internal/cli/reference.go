package cli

import (
	"fmt"
	"strings"

	"github.com/deskhand/deskhand/internal/command"
)

const referenceHead = `# Commands

<!-- Generated from the catalogue: go test ./cmd/deskhand -run Reference -update -->

The shared flags work on either side of a command's name, and a variable stands in for each. Whatever follows ` + "`--`" + ` is
never read as a flag. A duration is ` + "`250`, `250ms` or `1.5s`" + `. The exit code is 0 for success and 1 for failure, unless a
command says otherwise. ` + "`deskhand completion bash|zsh|fish`" + ` prints a completion script.

| Shared flag | Variable | Meaning |
|---|---|---|
`

// Reference is the manual's page on commands, in Markdown.
func Reference(commands command.Catalogue) string {
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, field := range sharedFields(nil) {
		fmt.Fprintf(&page, "| %s | `%s` | %s |\n", flagCell(field), variable(field), cell(meaning(field)))
	}
	for _, group := range commands.Groups() {
		for _, cmd := range commands.Group(group) {
			fmt.Fprintf(&page, "\n## %s\n\n%s.\n\n", cmd.Name, cmd.Summary)
			if text := details(cmd); text != "" {
				fmt.Fprintf(&page, "%s\n\n", text)
			}
			fmt.Fprintf(&page, "```sh\n%s\n```\n", cmd.Example)
			fields := listedFields(cmd)
			if len(fields) > 0 {
				page.WriteString("\n| Argument | Meaning |\n|---|---|\n")
			}
			for _, field := range fields {
				fmt.Fprintf(&page, "| %s | %s |\n", flagCell(field), cell(meaning(field)))
			}
		}
	}
	return page.String()
}

func flagCell(field command.Field) string {
	var forms []string
	if field.Positional != "" {
		forms = append(forms, field.Positional)
	}
	forms = append(forms, "--"+field.Flag())
	if field.Type != command.Boolean {
		forms[len(forms)-1] += " " + string(field.Type)
	}
	for _, alias := range field.Aliases {
		forms = append(forms, "--"[:min(len(alias), 2)]+alias)
	}
	return cell("`" + strings.Join(forms, "`, `") + "`")
}

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }
