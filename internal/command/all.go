package command

// All lists the portable commands, in the order in which help shows them.
func All() Catalogue {
	return Catalogue{
		// Observing.

		// Acting on what a snapshot showed.

		// Apps, windows and the rest of the desktop.

		// Deskhand itself.
		permissionsStatusCommand(),
		permissionsRequestCommand(),
		policyShowCommand(),
		pauseCommand(),
		resumeCommand(),
		receiptsListCommand(),
		receiptsShowCommand(),
		daemonStartCommand(),
		daemonStopCommand(),
		daemonStatusCommand(),
		daemonRunCommand(),
		bridgeStatusCommand(),
		versionCommand(),
	}
}
