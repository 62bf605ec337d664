// Empty does nothing. Its run time is the floor under any Go command.
package main

func main() {}
