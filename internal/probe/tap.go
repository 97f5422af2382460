package probe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// maxServerRequests bounds what a server may ask of us, since the SDK queues requests without limit.
const maxServerRequests = 1000

// tap keeps results as they were sent. The SDK's types would drop or refuse the very mistakes that
// the rules look for, so the SDK is handed an empty result in their place.
type tap struct {
	mcp.Connection
	transport mcp.Transport
	fail      context.CancelCauseFunc
	// negotiated is told the revision that "initialize" agreed on. It may be nil.
	negotiated func(string)
	requests   int

	mu      sync.Mutex
	pending *jsonrpc.Request
	result  string
	refusal *jsonrpc.Error
}

func (t *tap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.transport.Connect(ctx)
	return t, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.mu.Lock()
		t.pending, t.result, t.refusal = request, "", nil
		t.mu.Unlock()
	}
	return t.Connection.Write(ctx, message)
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := t.Connection.Read(ctx)
		if err != nil {
			return nil, err
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			t.keep(message)
		case *jsonrpc.Request:
			if !message.IsCall() {
				continue
			}
			if t.requests++; t.requests > maxServerRequests {
				t.fail(fmt.Errorf("the server sent more than %d requests of its own", maxServerRequests))
				return nil, mcp.ErrConnectionClosed
			}
			message.Params = nil // We offer nothing that takes any, and they may be large.
		}
		return message, nil
	}
}

func (t *tap) keep(response *jsonrpc.Response) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pending == nil || response.ID != t.pending.ID {
		return
	}
	method := t.pending.Method
	t.pending, t.result = nil, string(response.Result)
	t.refusal, _ = errors.AsType[*jsonrpc.Error](response.Error)
	switch {
	case response.Error != nil:
	case method == "tools/list":
		response.Result = json.RawMessage(`{"tools": []}`)
	case method == "tools/call":
		response.Result = json.RawMessage(`{"content": []}`)
	case method == "initialize" && t.negotiated != nil:
		t.negotiated(gjson.Get(t.result, "protocolVersion").Str)
	}
}

// lastResult returns the result of the latest request, or "".
func (t *tap) lastResult() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.result
}

// lastRefusal returns the error that the server gave for the latest request, or nil.
func (t *tap) lastRefusal() *jsonrpc.Error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.refusal
}
