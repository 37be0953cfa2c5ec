"""Comments that a tool obeys. Each table is searched for in the text of one comment."""

from epl_run.syntax.regex_table import Entry, RegexTable

# These change how a program is built or run.
FOR_THE_BUILD = RegexTable(
    Entry("a shebang", r"^#! ?/", "#!/usr/bin/env bash", "#! Mind this"),
    Entry("an encoding", r"^#.*coding[:=] ?(?:utf|latin|iso|cp|ascii|euc|gb)", "# coding: utf-8", "# encoding: later"),
    Entry("Ruby's magic comments", r"^# ?frozen_string_literal:", "# frozen_string_literal: true"),
    Entry("Go's", r"^//(?:go:\w|export \w|line \S+:| ?\+build )", "//go:build linux", "// go: see below"),
    Entry("C for cgo", r"#(?:cgo |include [<\"])", "// #cgo LDFLAGS: -lm", "# include the tax"),
    Entry("a Go example's output", r"^// (?:Unordered o|O)utput:", "// Output: 3", "// Output is sorted"),
    Entry("TypeScript's references", r"^/// ?<(?:reference|amd-)", '/// <reference types="node" />'),
    Entry("a JavaScript pragma", r"@(?:jsx\w*|(?:jest|vitest)-environment|vite-ignore)\b", "/** @jsx h */"),
    Entry("a bundler's hint", r"\bwebpack[A-Z]\w+:|[@#]__PURE__", "/* webpackIgnore: true */", "// webpack: slow"),
    Entry("Docker's and Cython's", r"^# ?(?:syntax=|escape=|cython:|distutils:)", "# syntax=docker/dockerfile:1"),
    Entry("Swift's", r"^// ?swift-tools-version", "// swift-tools-version:5.9"),
    Entry("OpenMP in Fortran", r"^!\$", "!$omp parallel"),
    Entry("a migration's parts", r"^-- ?(?:\+goose|\+?migrate[: ](?i:up|down))", "-- +goose Up", "-- migrate later"),
)
# These speak only to a linter, a type checker, a formatter or a compiler's warnings.
FOR_A_CHECKER = RegexTable(
    Entry("a word that quiets", r"(?i:\b(?:noqa|nosec|nolint\w*|nosonar|nosemgrep|noinspection)\b)", "# noqa: E501"),
    Entry(
        "a tool's name and an order",
        r"\w(?::\s?|-)(?:file-)?(?:disable|enable|ignore|expect-error|nocheck|suppress|skip|allow)\b",
        "// eslint-disable-next-line",
        "# we ignore the rest",
    ),
    Entry(
        "a tool's settings",
        r"# ?(?:type|mypy|pyright|pylint|ruff|flake8|isort|fmt|yapf|pragma|rubocop|typed):",
        "# type: list[int]",
        "# the type: a list",
    ),
    Entry("a tool's name first", r"^\W+(?:shellcheck|hadolint|yamllint) \w+(?:=|$)", "# shellcheck disable=SC2086"),
    Entry("ESLint's settings", r"^/\* ?(?:eslint|globals?|jshint|exported)\b", "/* global $ */", "// global state"),
    Entry("a switch", r"@(?:ts-check|flow)\b|clang-format o|\b(?:istanbul|[cv]8) ignore|## no critic", "// @ts-check"),
    Entry("a type in JSDoc", r"@(?:type|typedef|param|returns?|satisfies|import) \{", "/** @type {Cart} */"),
    Entry("a case that falls through", r"^\W+(?i:falls?[ -]?thr(?:ough|u))\W*$", "/* fall through */"),
)
