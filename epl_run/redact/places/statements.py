"""Secrets in statements and files of settings, and in values that stand apart from their names."""

from epl_run.redact.names import Telling
from epl_run.redact.places.place import NAME, QUOTED, WORD, Place

STATEMENTS = (
    Place(
        "SQL's password",
        ("password '", 'password "'),
        rf"(?:(?:with|encrypted|login|superuser|createdb)|(?:user|role) \S{{1,80}}) password {QUOTED}",
        "CREATE USER app WITH PASSWORD 'S'",
        "CREATE USER app WITH PASSWORD '%s'",
    ),
    Place(
        "SQL's identification",
        ("identified ",),
        rf"identified (?:with \S{{1,40}} )?by {QUOTED}",
        "CREATE USER app IDENTIFIED BY 'S'",
        "a row is identified by its key",
    ),
    Place(
        "a login of .netrc",
        ("login",),
        rf"(?:machine\s+\S{{1,200}}|default)\s+login\s+\S{{1,200}}\s+password\s+{WORD}",
        "machine host login app password S",
        "the machine asks for login and password again",
    ),
    Place(
        "a line of .pgpass",
        (":543", "*:"),
        r":(?:543\d|\*):[\w*-]{1,80}:[\w*@.-]{1,80}:(?P<value>[^\s'\"]{1,300})",
        "host:5432:shop:app:S",
        "main.c:5432:7:error: no",
    ),
    Place(
        "a directive",
        ("requirepass", "masterauth", "rootpw", "bindpw", "auth_pass"),
        rf"(?:requirepass|masterauth|rootpw|bindpw|auth_pass)[ \t]+{WORD}(?! [a-z])",
        "requirepass S",
        "requirepass is not set",
    ),
    Place(
        "a setting with no sign",
        ("pass", "secret", "token"),
        r"(?m)^[ \t]*(?P<name>[\w.-]{0,40}(?:password|passwd|secret|token))[ \t]+(?P<value>[^\s'\"=:(]{1,300}?);?\r?$",
        "  password S",
        "  password string",
        Telling.LIKELY,
    ),
    Place(
        "a variable or option that is set",
        ("set", "env ", "arg ", "config "),
        rf"\b(?:set(?:env|x)?|env|arg|config(?! set))(?: +--?[a-z]+){{0,3}} +"
        rf"(?P<name>[^\s=]{{1,120}}+) +(?!and ){WORD}(?! [a-z]+ [a-z])",
        "set -x API_TOKEN S",
        "set password to the value that you want",
    ),
    Place(
        "a default in an expansion",
        ("${",),
        rf"\$\{{{NAME}(?::[-=]?|[-=])(?![?+])(?P<value>[^}}\n]{{1,500}})\}}",
        "${DB_PASSWORD:-S}",
        "${DB_PASSWORD:?must be given}",
    ),
)

PAIRS = (
    Place(
        "a name and a value",
        ("value",),
        rf"(?:name|key)\\?['\"]?\s?[:=]\s?\\?['\"]?{NAME}\\?['\"]?,?\s{{1,80}}\\?['\"]?(?:parameter|default|\w+:)?value"
        rf"\\?['\"]?\s{{0,20}}[:=] ?{WORD}",
        '<add key="ApiKey" value="S"/>',
        '<add key="Timeout" value="hunter2"/>',
    ),
    Place(
        "an element",
        ("</",),
        rf"<(?:\w+:)?{NAME}>\s{{0,80}}(?:<!\[cdata\[)?(?P<value>[^<\s]{{1,2000}}?)(?:\]\]>)?\s{{0,80}}</",
        "<password>S</password>",
        "<password>${db.password}</password>",
    ),
    Place(
        "an element with a name",
        ("</",),
        rf"(?:<key>|<name>|(?:name|key)=\"){NAME}(?:</\w+>|\"[^<>]{{0,80}}>)\s{{0,80}}(?:<(?:string|value)>)?"
        r"(?P<value>[^<\s]{1,2000})</",
        '<string name="api_key">S</string>',
        '<string name="password">Password</string>',
        Telling.LIKELY,
    ),
    Place(
        "Terraform's variable",
        ('variable "',),
        rf"variable \"{NAME}\" *\{{[^{{}}]{{0,500}}?\bdefault *= *{QUOTED}",
        'variable "db_password" {\n  type    = string\n  default = "S"\n}',
        'variable "db_password" {}\nvariable "region" {\n  default = "west2"\n}',
    ),
    Place(
        "an option's default",
        ("default",),
        rf"\(\s*(?:['\"]-\w['\"], )?['\"]{NAME}['\"],[^()]{{0,200}}?\bdefault ?[=:] ?{QUOTED}",
        'add_argument("--password", help="of the user", default="S")',
        'add_argument("--host", default="hunter2")',
    ),
)
