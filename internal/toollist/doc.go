// Package toollist prints tools with their traits and estimated token cost, as a table or as a tools/list result.
package toollist
