// Package providers is the table of what model providers accept in a tool definition.
package providers

// The providers' IDs, as -provider and the settings name them.
const (
	Anthropic    = "anthropic"
	OpenAI       = "openai"
	OpenAIStrict = "openai-strict"
	Gemini       = "gemini"
	Bedrock      = "bedrock"
)

// IDs returns every provider's ID.
func IDs() []string { return []string{Anthropic, OpenAI, OpenAIStrict, Gemini, Bedrock} }
