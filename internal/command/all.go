package command

// All lists the portable commands, in the order in which help shows them.
func All() Catalogue {
	return Catalogue{
		// Observing.
		seeCommand(),
		stateCommand(),
		textCommand(),
		findCommand(),
		verifyCommand(),
		menuListCommand(),

		// Acting on what a snapshot showed.
		clickCommand(),
		typeCommand(),
		pressCommand(),
		setValueCommand(),
		scrollCommand(),
		dragCommand(),
		moveCommand(),
		menuClickCommand(),
		actionCommand(),
		quickCommand(),
		quickListCommand(),
		pasteCommand(),
		selectTextCommand(),
		batchCommand(),

		// Apps, windows and the rest of the desktop.
		appListCommand(),
		windowListCommand(),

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
		learnCommand(),
		versionCommand(),
	}
}
