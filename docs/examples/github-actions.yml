name: mcpvet
on: [push, pull_request]
permissions:
  contents: read
jobs:
  mcpvet:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write # for the SARIF upload
    steps:
      - uses: actions/checkout@v5
        with:
          path: project
      - uses: actions/checkout@v5
        with:
          repository: mcpvet/mcpvet
          ref: main # pin a commit
          path: mcpvet
      - uses: actions/setup-go@v6
        with:
          go-version-file: mcpvet/go.mod
          cache-dependency-path: "*/go.sum"
      - run: go install -C mcpvet ./cmd/mcpvet
      - name: Annotate the change, and fail on new findings
        working-directory: project
        run: mcpvet -format github
      - name: Write SARIF
        if: ${{ !cancelled() }}
        working-directory: project
        run: mcpvet -format sarif -exit-zero > ../mcpvet.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: mcpvet.sarif
          checkout_path: project
