package main

// row is one kind of work, as each side does it.
type row struct {
	key, name    string
	on           func(window) bool
	ours, theirs func(*stage) sample
	// floor is set where the goal is close to, or past, what can be done.
	floor func(*stage) sample
	// goal is the least that the other side's time may be, as a multiple of ours.
	goal float64
	// size names the bytes that the samples count, and sizeGoal is their goal.
	size     string
	sizeGoal float64
}

func rows() []row {
	every := func(w window) bool { return w.key != "sheet" && w.key != "zoomed" }
	withCells := func(w window) bool { return w.key == "sheet" || w.key == "calc" }
	still := func(w window) bool { return every(w) && !w.animated }
	form := func(w window) bool { return w.key == "form" }
	return []row{
		{key: "tree", name: "Full tree read", on: func(w window) bool { return !withCells(w) }, ours: ourTree, theirs: peerTree, floor: floorTree, goal: 10, size: "Text", sizeGoal: 2},
		{key: "cells", name: "Full tree read with cells, which the peer leaves out", on: withCells, ours: ourTree, theirs: peerTree},
		{key: "unchanged", name: "Unchanged `see`", on: still, ours: ourUnchanged, theirs: peerTree, floor: floorUnchanged, goal: 50},
		{key: "state", name: "Unchanged `state`", on: still, ours: ourState, theirs: peerTree, floor: floorUnchanged, goal: 50},
		{key: "untouched", name: "`see` a model's turn after another", on: still, ours: ourUntouched, theirs: peerTree},
		{key: "png", name: "Window PNG, encoded afresh", on: every, ours: ourPNG, theirs: peerPNG, floor: floorPNG, goal: 5, size: "PNG", sizeGoal: 1},
		{key: "click", name: "Confirmed click with its changes", on: form, ours: ourClick, theirs: peerClick, goal: 10},
		{key: "key", name: "One foreground key", on: form, ours: ourKey, theirs: peerKey, goal: 10},
		{key: "type", name: "200 foreground characters into a field", on: form, ours: ourTyping, theirs: peerTyping, goal: 10},
		{key: "keys", name: "200 foreground characters that must be keys", on: form, ours: ourKeys, theirs: peerKeys, goal: 10},
		{key: "menu", name: "Menu path", on: form, ours: ourMenu, theirs: peerMenu, goal: 10},
		{key: "value", name: "Set a value and read it back", on: form, ours: ourValue, theirs: peerValue, floor: floorValue, goal: 2},
		{key: "cli", name: "CLI process for an unchanged `see`, against an empty Go program", on: still, ours: ourProcess, theirs: emptyProcess, goal: 0.25},
		{key: "cold", name: "First CLI call with the host's start, against a warm read", on: every, ours: ourColdProcess, theirs: peerTree, goal: 1},
	}
}
