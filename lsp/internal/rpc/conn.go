// Package rpc carries the language server's messages, and runs all of its work in order on one goroutine.
//
// It stands in for jsonrpc2.Conn, which ends at the first bad message and cannot tell whether more are waiting.
package rpc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Conn is a connection to an editor. Only Post may be called from outside the work that Run runs.
type Conn struct {
	out   *bufio.Writer
	queue chan func()
	done  chan struct{}
	// unanswered maps each jsonrpc2.ID to its *Request, so that a cancellation overtakes the queue.
	unanswered sync.Map

	lastCall int64
	awaited  map[jsonrpc2.ID]func(result []byte, err error)
	stopped  bool
	err      error
}

// Request is a call or a notification from the editor.
type Request struct {
	Method string
	Params []byte

	id        jsonrpc2.ID
	answered  bool
	cancelled atomic.Bool
}

// IsCall reports whether the editor expects a reply.
func (r *Request) IsCall() bool { return r.id.IsValid() }

// Cancelled reports whether the editor has given up on the reply.
func (r *Request) Cancelled() bool { return r.cancelled.Load() }

// NewConn returns a connection that writes to out.
func NewConn(out io.Writer) *Conn {
	return &Conn{
		out:     bufio.NewWriter(out),
		queue:   make(chan func(), 256),
		done:    make(chan struct{}),
		awaited: map[jsonrpc2.ID]func([]byte, error){},
	}
}

// Run passes each message of in to handle, and calls idle whenever nothing is waiting.
// It returns when in ends, ctx is done or Stop is called.
func (c *Conn) Run(ctx context.Context, in io.Reader, handle func(*Request), idle func()) error {
	defer close(c.done)
	go c.read(bufio.NewReaderSize(in, 32<<10), handle)
	for !c.stopped {
		select {
		case work := <-c.queue:
			c.Guard(nil, work)
		case <-ctx.Done():
			return ctx.Err()
		}
		if !c.Busy() {
			c.Guard(nil, idle)
		}
	}
	return c.err
}

// Stop makes Run return err.
func (c *Conn) Stop(err error) {
	if !c.stopped {
		c.stopped, c.err = true, err
	}
}

// Busy reports whether work is waiting.
func (c *Conn) Busy() bool { return len(c.queue) > 0 }

// Post queues work, and reports whether the connection was still open.
func (c *Conn) Post(work func()) bool {
	select {
	case c.queue <- work:
		return true
	case <-c.done:
		return false
	}
}

// Guard runs work. A panic is logged, and becomes the reply to request, which may be nil.
func (c *Conn) Guard(request *Request, work func()) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Log(protocol.MessageTypeError, "internal error: %v\n%s", cause, debug.Stack())
			if request != nil && request.IsCall() {
				c.Reply(request, nil, jsonrpc2.ErrInternal)
			}
		}
	}()
	work()
}

func (c *Conn) read(in *bufio.Reader, handle func(*Request)) {
	for {
		var message jsonrpc2.Message
		body, err := ReadFrame(in)
		if err == nil {
			message, err = jsonrpc2.DecodeMessage(body)
		}
		var work func()
		switch _, malformed := errors.AsType[*jsonrpc2.Error](err); {
		case err == nil:
			work = c.accept(message, handle)
		case malformed:
			work = func() { c.send(jsonrpc2.NewResponse(idIn(body), nil, err)) }
		default:
			if errors.Is(err, io.EOF) {
				err = nil
			}
			c.Post(func() { c.Stop(err) })
			return
		}
		if !c.Post(work) {
			return
		}
	}
}

func (c *Conn) accept(message jsonrpc2.Message, handle func(*Request)) func() {
	request := &Request{}
	switch message := message.(type) {
	case *jsonrpc2.Response:
		return func() { c.deliver(message) }
	case *jsonrpc2.Call:
		request.Method, request.Params, request.id = message.Method(), message.Params(), message.ID()
		c.unanswered.Store(request.id, request)
	case *jsonrpc2.Notification:
		request.Method, request.Params = message.Method(), message.Params()
		if request.Method == protocol.MethodCancelRequest {
			if call, ok := c.unanswered.Load(idIn(request.Params)); ok {
				call.(*Request).cancelled.Store(true)
			}
		}
	}
	return func() { c.Guard(request, func() { handle(request) }) }
}

// idIn returns the "id" member of an object, or the null ID.
func idIn(object []byte) jsonrpc2.ID {
	var params protocol.CancelParams
	if protocol.Unmarshal(object, &params) == nil {
		switch id := params.ID.(type) {
		case protocol.Integer:
			return jsonrpc2.NewNumberID(int64(id))
		case protocol.String:
			return jsonrpc2.NewStringID(string(id))
		}
	}
	return jsonrpc2.ID{}
}

func (c *Conn) deliver(response *jsonrpc2.Response) {
	if then := c.awaited[response.ID()]; then != nil {
		delete(c.awaited, response.ID())
		then(response.Result(), response.Err())
	}
}

// Reply answers a call, once. The error of a notification, which has no reply, is logged.
func (c *Conn) Reply(request *Request, result any, err error) {
	switch {
	case !request.IsCall() && err != nil:
		c.Log(protocol.MessageTypeWarning, "%s: %v", request.Method, err)
	case request.IsCall() && !request.answered:
		response := jsonrpc2.NewResponse(request.id, Encode(result), err)
		request.answered = true
		c.unanswered.CompareAndDelete(request.id, request)
		c.send(response)
	}
}

// Notify sends a notification.
func (c *Conn) Notify(method string, params any) {
	c.send(jsonrpc2.NewNotification(method, Encode(params)))
}

// Call sends a request, and runs then, which may be nil, when the editor answers.
func (c *Conn) Call(method string, params any, then func(result []byte, err error)) {
	c.lastCall++
	id := jsonrpc2.NewNumberID(c.lastCall)
	if then != nil {
		c.awaited[id] = then
	}
	c.send(jsonrpc2.NewCall(id, method, Encode(params)))
}

// Log writes to the editor's log.
func (c *Conn) Log(level protocol.MessageType, format string, args ...any) {
	c.Notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: fmt.Sprintf(format, args...)})
}

func (c *Conn) send(message jsonrpc2.Message) {
	if err := errors.Join(WriteFrame(c.out, message), c.out.Flush()); err != nil {
		c.Stop(err)
	}
}

// Encode returns one of the server's own values as JSON, and nothing for nil.
func Encode(value any) []byte {
	if value == nil {
		return nil
	}
	data, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
