package permissions

import (
	"slices"
	"strings"
	"unicode"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

// sensitiveApps are denied unless allow_apps names them.
var sensitiveApps = []string{
	// Password managers.
	"*1password*", "com.agilebits.*", "*bitwarden*", "*keepass*", "*macpass*", "*keeweb*", "*lastpass*", "*dashlane*",
	"enpass", "in.sinew.*", "*nordpass*", "proton pass", "proton-pass", "me.proton.pass*", "keeper password manager",
	"*strongbox*", "*qtpass*", "pwsafe", "com.apple.passwords*", "com.apple.keychainaccess",
	"*seahorse*", "org.gnome.world.secrets", "*kwallet*",
	// Authentication and privacy panels of macOS.
	"com.apple.securityagent", "com.apple.loginwindow", "com.apple.localauthentication*", "com.apple.usernotificationcenter",
	"com.apple.accessibility.universalaccessauthwarn", "com.apple.coreservices.uiagent",
	"com.apple.systempreferences", "com.apple.settings.privacysecurity*",
	// Those of Linux desktops.
	"*polkit*", "*policykit*", "pinentry*", "gcr-prompter", "*askpass*", "kdesu*", "gksu*", "*screensaver*", "kscreenlocker*",
}

// The chords that end the session, lock it, kill a program or erase for good.
var (
	macDangers = []string{
		"cmd+shift+q", "cmd+alt+shift+q", "ctrl+cmd+q", "cmd+alt+escape", "cmd+alt+shift+escape",
		"cmd+shift+delete", "cmd+alt+shift+delete", "cmd+alt+delete",
	}
	linuxDangers = []string{
		"ctrl+alt+delete", "ctrl+alt+forwarddelete", "ctrl+alt+shift+forwarddelete", "ctrl+alt+shift+pageup",
		"ctrl+alt+shift+pagedown", "ctrl+alt+escape", "ctrl+super+escape", "ctrl+alt+l", "super+l", "super+shift+e",
		"shift+forwarddelete", "ctrl+alt+f1", "ctrl+alt+f2", "ctrl+alt+f3", "ctrl+alt+f4", "ctrl+alt+f5", "ctrl+alt+f6",
		"ctrl+alt+f7", "ctrl+alt+f8", "ctrl+alt+f9", "ctrl+alt+f10", "ctrl+alt+f11", "ctrl+alt+f12",
	}
)

func dangerousChords(mod desktop.Modifiers) []string {
	if mod == desktop.Command {
		return macDangers
	}
	return linuxDangers
}

// dangerousLabels are the controls that do the same, in English, German, French
// and Spanish. A * lets a name follow, as in "Log Out Ada".
var dangerousLabels = []string{
	"log out*", "logout", "log off", "shut down*", "shutdown", "power off*", "restart", "restart now", "restart computer",
	"reboot*", "poweroff", "halt", "sleep", "suspend", "hibernate", "lock screen", "force quit*", "kill process*",
	"empty*trash", "empty bin", "empty*wastebasket", "empty*rubbish bin", "delete*permanently", "permanently delete*",
	"delete immediately", "erase", "erase disk*", "erase all content*",
	"*abmelden", "ausschalten", "herunterfahren", "neustart", "neu starten", "*sofort beenden", "papierkorb *leeren",
	"fermer la session*", "éteindre", "redémarrer", "forcer à quitter*", "vider la corbeille",
	"cerrar sesión*", "apagar", "apagar equipo", "reiniciar", "forzar salida*", "vaciar*papelera",
}

// dangerousControl is the dangerous label that the intent would set off, or "".
func dangerousControl(intent receipts.Intent) string {
	labels := slices.Clone(intent.MenuPath)
	if setsOff(intent) {
		labels = append(labels, intent.Label)
	}
	for _, label := range labels {
		// Dots, ellipses and mnemonic marks are not part of the name.
		words := strings.FieldsFunc(fold(strings.NewReplacer("_", "", "&", "").Replace(label)), func(r rune) bool { return !unicode.IsLetter(r) })
		name := strings.Join(words, " ")
		if slices.ContainsFunc(dangerousLabels, func(pattern string) bool { return wildcard(pattern, name) }) {
			return label
		}
	}
	return ""
}

// setsOff reports whether the intent could activate the control that it names.
func setsOff(intent receipts.Intent) bool {
	switch {
	case intent.Role == desktop.RoleTextField, intent.Role == desktop.RoleTextArea, intent.Verb == "scroll", intent.Verb == "move":
		return false
	case len(intent.Chords) > 0:
		return slices.ContainsFunc(intent.Chords, func(c desktop.Chord) bool { return c.Key == "return" || c.Key == "space" })
	default:
		return true
	}
}
