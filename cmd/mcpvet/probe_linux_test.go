package main

import "testing"

func TestProbeFalsifies(t *testing.T) {
	s := newNotesServer(t)
	const line = "probe -falsify -- sh server.sh"
	s.write("call.sh", "")
	s.expect(line, exitClean, "1 with none seen, 0 untested")
	s.write("call.sh", `result='{"isError": true, "content": [{"type": "text", "text": "no such note"}]}'`)
	s.expect(line, exitClean, "0 with none seen", `"get_note" is untested: the call failed: no such note`)
	s.write("call.sh", "echo seen > seen.log; : > ~/.seen; /bin/ls -a > /dev/null")
	s.expect(line, exitFindings, "./seen.log", "~/.seen", "[readonly-writes]", "/bin/ls -a", "[readonly-spawns]")
	s.expectNoFile("seen.log")
	s.write(".mcpvet.json", `{"allowExec": ["ls -a"], "ignore": [{"rule": "readonly-writes", "server": "acme-notes", "reason": "a log"}]}`)
	s.expect(line, exitClean, "1 with effects")
}

func TestProbeReportsLogsOnStandardOutput(t *testing.T) {
	s := newNotesServer(t)
	s.write("server.sh", "echo Listening\n"+s.read("server.sh"))
	s.expect("probe -- sh server.sh", exitFindings, `"Listening"`, "[stdout-write]")
}
