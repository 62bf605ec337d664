// Package testdesk is the harness for tests on real applications. Nothing in
// it goes through Deskhand's backend, so it can judge what Deskhand did.
//
//	desk := testdesk.New(t)            // or Shared(t), with Main in TestMain
//	form := desk.Form(testdesk.GTK3)   // or desk.Mousepad(), desk.Calc(), ...
//	desk.Deskhand("see", "--window-id", form.Arg())
//	desk.JSON("click", "Count").OK()
//	form.Await(testdesk.Event{Kind: "click", Control: "Count"})
//
// A [Desk] is an attended private desktop with a scratch home folder.
// [Desk.Enter] points the test's own process at it. Helpers fail the test
// instead of returning errors, and what a test starts ends with it. A watchdog
// process clears everything away if the test binary is killed.
//
// # The form
//
// [Desk.Form] opens one form in GTK 3, GTK 4, Qt 5 or Chromium. Events,
// commands and [State] name a control by its first label, even once it has
// been relabelled. Changes made by a command are not recorded as events.
//
//	Control                     Event kind (value)
//	Count                       click; the label "Counter" reads "Count: N"
//	Nothing, Disabled, Target   click; nothing changes. Target is 10x10
//	Play                        click; it becomes Pause, and back
//	Submit                      click; the label "Status" goes from "Ready" to "Submitted"
//	Name, Email, Notes          change (the text); Notes has several lines
//	Search                      change, and commit (the text) on Enter
//	Late                        change, 300 ms after each insert
//	Code                        change; keeps five characters, in upper case
//	Password, PIN               change; PIN is GTK 4's unmarked hidden entry
//	Agree                       change (true, false)
//	Small, Medium, Large        change (true) for the radio button chosen
//	Fruit                       change (Apple, Banana, Cherry)
//	Volume, Quantity            change; a slider at 20 and a spin button at 1, 0 to 100
//	Tabs                        change (General, Advanced); Advanced holds the button Hidden
//	Rows                        change (Row 1 to Row 200), scroll (the offset)
//	People                      delete (the row's name then); its parts are called
//	                            "Alice row", "Alice" and "Delete Alice"; so for Bob and Carol
//	Pad                         click (left, right, middle, double, ctrl+shift+left),
//	                            key (a, return, ctrl+s)
//	Pad menu                    menu (Mark, Unmark), on a right click
//	Drag me, Drop here          drop, on Drop here
//	Menu                        menu (New, Save As…, PDF, HTML, Word wrap): File holds New,
//	                            Save As… (ctrl+shift+s), Export > PDF and HTML, and a disabled
//	                            Print; View holds the check item Word wrap. Not on the web
//	Open dialog, Open late      click; a modal opens at once, or after 400 ms
//	Confirm                     open, close (OK, Cancel); it asks "Are you sure?"
//	Swatch, Clock               none; red until recoloured, still until started
package testdesk
