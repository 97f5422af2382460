;;; mcpvet.el --- Check MCP configs, tools and Go servers  -*- lexical-binding: t -*-

;;; Commentary:

;; Put this file on your `load-path' and add (require 'mcpvet) to your init file.
;; Then M-x eglot or M-x lsp starts mcp-lsp in a JSON, TOML or YAML buffer.
;;
;; Eglot runs one server for each buffer, so Go buffers are left to gopls.
;; Under lsp-mode, mcp-lsp runs beside the language's own server, in Go too.

;;; Code:

(defconst mcpvet-command '("mcp-lsp" "--stdio")
  "The command line of the language server.")

(defconst mcpvet-modes
  '(js-json-mode json-mode json-ts-mode jsonc-mode conf-toml-mode toml-ts-mode yaml-mode yaml-ts-mode)
  "The major modes of configs and tool files.")

;; Emacs 28 opens JSON as JavaScript, whose buffers belong to another server.
(unless (or (fboundp 'js-json-mode) (fboundp 'json-mode))
  (define-derived-mode js-json-mode js-mode "JSON")
  (add-to-list 'auto-mode-alist '("\\.jsonc?\\'" . js-json-mode)))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs (cons mcpvet-modes mcpvet-command)))

(with-eval-after-load 'lsp-mode
  (lsp-register-client
   (make-lsp-client :server-id 'mcpvet
                    :new-connection (lsp-stdio-connection mcpvet-command)
                    :major-modes (append mcpvet-modes '(go-mode go-ts-mode))
                    :add-on? t)))

(provide 'mcpvet)
;;; mcpvet.el ends here
