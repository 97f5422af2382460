package lsp

func usesSDK([]byte) bool { return false }

func newLoader(string, []string) loader { return nil }
