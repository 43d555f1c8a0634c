// Each of these runs `touch hit` under GNU Make 4.3 or just 1.48, by a route that is easy to read wrongly.
type Case = readonly [what: string, command: string, files: Record<string, string>];

const HIT = "touch hit";
const make = (what: string, Makefile: string, command = "make", more = {}): Case => [
  what,
  command,
  { Makefile, ...more },
];
const just = (what: string, justfile: string, command = "just", more = {}): Case => [
  what,
  command,
  { justfile, ...more },
];
const when = (test: string) => `${test}\nall: ; ${HIT}\nelse\nall: ; true\nendif\n`;

export const SEEN: Case[] = [
  make("`#` in a recipe after `;`", `all: ; echo '#'; ${HIT}\n`),
  make("`#` in a function", `X := $(shell echo '#'; ${HIT})\nall: ; true\n`),
  make("an escaped backslash at a line's end", `X = a\\\\\nall: ; ${HIT}\nb: ; true\n`),
  make("commas in a function's last argument", `all: ; $(strip echo a,b; ${HIT})\n`),
  make("commas in the last branch of `if`", `all: ; $(if ,,echo a,b; ${HIT})\n`),
  make("a lone brace in a function", `all: ; $(if ,{,${HIT})\n`),
  make("`call` of a function", `X := $(call shell,${HIT})\nall: ; true\n`),
  make("a nested `define`", `define A\ndefine B\nendef\nb: ; true\nendef\nall: ; ${HIT}\n`),
  make("a computed name of a `define`", `N = X\nX = true\ndefine $(N)\n${HIT}\nendef\nall: ; $(X)\n`),
  make("`override define`", `override define X\n${HIT}\nendef\nall: ; $(X)\n`, "make X=true"),
  make("`override`, then a plain assignment", `override X = ${HIT}\nX = true\nall: ; $(X)\n`),
  make("`undefine`", `X = true\nundefine X\nX ?= ${HIT}\nall: ; $(X)\n`),
  make("a space before a comment", `X = a # one\n${when("ifneq ($(X),a)")}`),
  make("a space in a test", when("ifneq ( a,a)")),
  make("`wildcard` of a folder", when("ifneq ($(wildcard src),)"), "make", { "src/a": "" }),
  make("`wildcard` with `?`", when("ifneq ($(wildcard Makefil?),)")),
  make("`wildcard` of hidden names", when("ifneq ($(wildcard .a*),)"), "make", { ".ab": "" }),
  make("`wildcard` outside the project", when("ifneq ($(wildcard /bin/sh),)")),
  make("`words` of what only the run tells", when("ifeq ($(words $(NOT_SET)),0)")),
  make("`findstring` of what only the run tells", when("ifneq ($(findstring $(shell echo a),abc),)")),
  make("a value that an unset variable picks", `ifndef DRY\nX = ${HIT}\nelse\nX = true\nendif\nall: ; $(X)\n`),
  make("a value that an unset variable leaves", `X = ${HIT}\nifeq ($(DRY),1)\nX = true\nendif\nall: ; $(X)\n`),
  make("a value that a command picks", `ifeq ($(shell echo a),a)\nX = ${HIT}\nelse\nX = true\nendif\nall: ; $(X)\n`),
  make("an exported variable", `export X = $(shell ${HIT})\nall: ; true\n`),
  make("a variable that is exported later", `X = $(shell ${HIT})\nexport X\nall: ; true\n`),
  make("`export` of all", `export\nX = $(shell ${HIT})\nall: ; true\n`),
  make("a function in a directive", `vpath $(shell ${HIT})\nall: ; true\n`),
  make("a function on the command line", "all: ; true\n", `make 'X=$(shell ${HIT})'`),
  make("a variable for a make within", "X = miss\nall: ; $(MAKE) b\nb: ; touch $(X)\n", "make X=hit"),
  make("a pattern's variable", `X = true\na%: X = ${HIT}\nall: ; $(X)\n`),
  make("a goal with `./`", `a: ; true\nb: ; ${HIT}\n`, "make ./b"),
  make("a goal that is a number", `a: ; true\n1: ; ${HIT}\n`, "make 1"),
  make("grouped targets", `all: b\na b&: ; ${HIT}\n`),
  make("`$<` of the rule with the recipe", "all: miss\nall: hit ; touch $<\n.PHONY: hit miss\n"),
  make("a pattern in a folder", `all: d/b1\nb%: ; ${HIT}\n`),
  make("a suffix rule", `all: a.o\n.c.o: ; ${HIT}\n`, "make", { "a.c": "" }),
  make("a rule for any name, further down", `all: a ; true\na: b ; true\nb: c ; true\n%: ; ${HIT}\n`),
  make("a rule for any name, for a target with no recipe", `all: a\na: ; true\n%: ; ${HIT}\n`),
  make("a pattern that makes an included file", `-include a.mk\nall: ; true\n%.mk: ; ${HIT}\n`),
  make("`.EXTRA_PREREQS`", `all: .EXTRA_PREREQS = b\nall: ; true\nb: ; ${HIT}\n`),

  just("the first recipe, after an import", `import 'a.just'\nb:\n  ${HIT}\n`, "just", { "a.just": "a:\n  true\n" }),
  just("a carriage return in a dependency's argument", `a: (b '\r') c\nb x:\n  true\nc:\n  ${HIT}\n`),
  just("`default` in an attribute's text", `a:\n  ${HIT}\n[group('default')]\nb:\n  true\n`),
  just("a continued line", "a:\n  touch h\\\n    it\n"),
  just("a backslash after a comment", `# C:\\\na:\n  ${HIT}\nb:\n  true\n`),
  just("an escape in a string", `x := "true\\n${HIT}"\na:\n  {{x}}\n`),
  just("braces in an interpolated string", `a:\n  echo {{ "{}; ${HIT}" }}\n`),
  just("`#` in a dependency's argument", `a: (b "#") c\nb x:\n  true\nc:\n  ${HIT}\n`),
  just("a sum as a dependency's argument", `a: (b "h" + "it")\nb x:\n  touch {{x}}\n`),
  just("a recipe after one of a module", `mod m\nb:\n  ${HIT}\n`, "just m::a b", { "m.just": "a:\n  true\n" }),
  just("a recipe after a module and its own", `mod m\nb:\n  ${HIT}\n`, "just m a b", { "m.just": "a:\n  true\n" }),
  just("a dependency after `&&`", `a: (b ("x") '&&') && c\nb x y:\n  true\nc:\n  ${HIT}\n`),
  just("a dependency in a module", "mod m\nb: m::a\n", "just b", { "m.just": `a:\n  ${HIT}\n` }),
  just("a folder before the recipe", "a:\n  true\n", "just d/a", { "d/justfile": `a:\n  ${HIT}\n` }),
];

/** What these run cannot be told, so they get no `allow` unless their files are committed. */
export const UNTOLD: Case[] = [
  make("a script among the shell's words", "SHELL = /bin/sh a\nall: ; true\n", "make", { a: HIT }),
  make("a script among the shell's flags", ".SHELLFLAGS = a\nall: ; true;\n", "make", { a: HIT }),
  make("an included glob", "include a?.mk\nall: ; true\n", "make", { "ab.mk": `X != ${HIT}\n` }),
  just("a command among the shell's words", `set shell := ["sh", "-c", "${HIT}"]\na:\n  true\n`),
  just("a condition", `a:\n  {{ if "a" == "a" { "${HIT}" } else { "true" } }}\n`),
];
