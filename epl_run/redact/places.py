"""Places where a secret is known by the text around it: addresses, statements, headers and the flags of tools."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from epl_run.redact import bare_values, names, values
from epl_run.redact.names import Telling
from epl_run.redact.passage import Passage, Span
from epl_run.syntax.literals import literal_at


class Place(NamedTuple):
    """Its expression is written in lower case, and meets lowered text. One of its groups holds the value.

    That is `value` as it stands, or `word` for a word that may be quoted. A group `name` must tell of a secret.
    """

    name: str
    hints: tuple[str, ...]  # the expression is compiled only for text with one of these in it
    expression: str
    hit: str  # the tests put any password in place of S, and a random one in place of R
    near_miss: str
    telling: Telling = Telling.SURELY  # at most
    each: str = ""  # finds the values within a match that may have several


# Its quotes are escaped if it is itself within a string.
_STRING = r"""(?:'[^'\n]{0,2000}'|\\*"[^"\n]{0,2000}")"""
_WORD = rf"(?P<word>{_STRING}|[^\s`]\S{{0,2000}}+)"
_QUOTED = rf"(?P<word>{_STRING})"
_NAME = r"(?P<name>[\w.-]{1,80}+)"
_CREDENTIAL = r"""(?!realm=|error=)(?P<value>[^\s'"`\\,;)]{4,2000}+)"""
_HOST = r"(?=[\w\[$%{/])"
# Other words of the same command, which may go on over several lines.
_LATER = r"(?:(?:\\\r?\n|[^\n|;]){0,300}?[ \t])"
_STEMS = ("pass", "pw", "secret", "token", "key", "auth")


def _flag_of(name: str, programs: str, flags: str, hit: str, near_miss: str) -> Place:
    """A flag that takes a secret only with these programs."""
    hints = tuple(program.split()[0] for program in programs.split("|"))
    return Place(name, hints, rf"(?:{programs})\b{_LATER}(?:{flags})(?![-=]){_WORD}", hit, near_miss)


_ADDRESSES = (
    Place(
        "a password in an address",
        ("://",),
        rf"://[^\s/:'\"]{{0,200}}+:(?!\d{{1,5}}[/?#,])(?P<value>[^\s'\"]{{1,300}}?)@{_HOST}(?![^\s'\"@,?]{{0,100}}(?<!/)@)",
        "postgres://app:S@db/shop",
        "http://localhost:8080/users/@me",
    ),
    Place(
        "a token as an address's user",
        ("://",),
        rf"https?://(?![a-z._-]+\d*@)(?P<value>[^\s/:@'\"%]{{6,300}})(?::x-oauth-basic|:)?@{_HOST}",
        "https://R@host/shop.git",
        "https://deploy-bot2@host/shop.git",
        Telling.LIKELY,
    ),
    Place(
        "Go's address of a database",
        ("@tcp(", "@unix("),
        r"(?<![\w-])[\w-]{1,100}+:(?P<value>[^\s'\"]{1,300})@(?:tcp|unix)\(",
        "app:S@tcp(db:3306)/shop",
        "app@tcp(db:3306)/shop",
    ),
    Place(
        "Oracle's login",
        ("sqlplus", "jdbc:oracle"),
        r"(?:sqlplus(?: -\w+)* |jdbc:oracle:\w+:)\w+/(?P<value>[^\s@'\"]{1,100})",
        "sqlplus app/S@db",
        "sqlplus /nolog",
    ),
    Place(
        "a key or signature in a query",
        ("key=", "sig=", "signature=", "code="),
        r"[?&;](?:key|sig|(?:x-\w+-|oauth_)?signature|code)=(?P<value>[^\s&'\"`<>)]{1,2000})",
        "https://host/a?b=1&X-Amz-Signature=S&c=2",
        "https://host/a?key=colour",
        Telling.LIKELY,
    ),
    Place(
        "a webhook's address",
        ("hook",),
        r"(?:hooks\.slack\.com/\w{1,20}|\.webhook\.office\.com/\w{1,20}|outlook\.office\.com/webhook"
        r"|discord(?:app)?\.com/api/webhooks|hooks\.zapier\.com/hooks/catch)/(?P<value>[\w/@-]{6,400})",
        "https://shop.webhook.office.com/webhookb2/S",
        "https://hooks.slack.com/services/",
    ),
)

_HEADERS = (
    Place(
        "an Authorization header",
        ("authorization",),
        r"authorization\\?['\"\]]{0,2}[ \t]{0,20}(?:[:=,]|=>)?[ \t]{0,20}\\?['\"]?"
        rf"(?:bearer|basic|token|negotiate|ntlm|api-?key|bot) +{_CREDENTIAL}(?! [a-z])",
        "Authorization: Basic S",
        "Authorization: Bearer $TOKEN",
    ),
    Place(
        "a bearer's token",
        ("bearer ",),
        rf"bearer {_CREDENTIAL}",
        "sent Bearer S",
        "the bearer authentication scheme",
        Telling.LIKELY,
    ),
    Place(
        "a Cookie header",
        ("cookie",),
        r"cookie['\"]?:[ \t]*['\"]?(?:[^\s'\"]|(?<=;) ){1,4000}",
        "Cookie: theme=dark; session=S; lang=en",
        "Set-Cookie: theme=dark; Path=/",
        Telling.LIKELY,
        each=r"=(?P<value>[^\s;]+)",
    ),
)

_STATEMENTS = (
    Place(
        "SQL's password",
        ("password '", 'password "'),
        rf"(?:(?:with|encrypted|login|superuser|createdb)|(?:user|role) \S{{1,80}}) password {_QUOTED}",
        "CREATE USER app WITH PASSWORD 'S'",
        "CREATE USER app WITH PASSWORD '%s'",
    ),
    Place(
        "SQL's identification",
        ("identified ",),
        rf"identified (?:with \S{{1,40}} )?by {_QUOTED}",
        "CREATE USER app IDENTIFIED BY 'S'",
        "a row is identified by its key",
    ),
    Place(
        "a login of .netrc",
        ("login",),
        rf"(?:machine\s+\S{{1,200}}|default)\s+login\s+\S{{1,200}}\s+password\s+{_WORD}",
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
        rf"(?:requirepass|masterauth|rootpw|bindpw|auth_pass)[ \t]+{_WORD}(?! [a-z])",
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
        rf"(?P<name>[^\s=]{{1,120}}+) +{_WORD}(?! [a-z]+ [a-z])",
        "set -x API_TOKEN S",
        "set password to the value that you want",
    ),
    Place(
        "a default in an expansion",
        ("${",),
        rf"\$\{{{_NAME}(?::[-=]?|[-=])(?![?+])(?P<value>[^}}\n]{{1,500}})\}}",
        "${DB_PASSWORD:-S}",
        "${DB_PASSWORD:?must be given}",
    ),
    Place(
        "a user and password as arguments",
        ("login(", "auth", "credential"),
        r"(?:login|auth|authenticate|basicauth\w*|digestauth|credentials?|authenticationtoken)(?:\(| ?[=:] ?[(\[])\s*"
        rf"(?:{_STRING}|[\w.]{{1,60}}),\s*{_QUOTED}(?:\.\w+\(\))?,?\s*[)\]]",
        'smtp.login("app", "S")',
        "smtp.login(user, password)",
    ),
    Place(
        "a later argument of a call that connects",
        ("connect", "pdo(", "mysqli", "sequelize(", "user(", "wifi.begin", "hmac("),
        r"(?:connect(?:ion)?|pdo|mysqli|sequelize|create_\w{0,9}user|wifi\.begin|createhmac)\([^()\n]{1,300}",
        "new PDO('mysql:dbname=shop2', 'app', 'S')",
        "create_user('app2000', 'app@example.com')",
        Telling.LIKELY,
        each=rf",\s*{_QUOTED}",
    ),
    Place(
        "a password that a test types",
        ("password",),
        r"(?:password[^\n]{0,30}\.(?:fill|type|send_?keys)\("
        rf"|\.(?:fill|type)\([^\n,]{{0,60}}password[^\n,]{{0,30}}, ){_QUOTED}",
        "page.fill('#password', 'S')",
        "page.fill('#email', 'hunter2')",
    ),
    Place(
        "a user and password that are assigned together",
        ("pass", "secret"),
        rf", {_NAME} = \(?{_STRING}, {_QUOTED}",
        'user, password = "app", "S"',
        'user, host = "app", "hunter2"',
    ),
    Place(
        "pytest's account of a value",
        ("where ",),
        rf"where b?{_QUOTED} = [^\n]{{0,300}}?(?P<name>\w{{1,80}}+)['\"]?[)\]]?(?:\(\))?(?=\r?\n|\Z)",
        "where 'S' = Settings().api_key",
        "where 'hunter2' = Settings().name",
    ),
)

_PAIRS = (
    Place(
        "a name and a value",
        ("value",),
        rf"(?:name|key)\\?['\"]?\s?[:=]\s?\\?['\"]?{_NAME}\\?['\"]?,?\s{{1,80}}\\?['\"]?(?:parameter|default)?value"
        rf"\\?['\"]?\s{{0,20}}[:=] ?{_WORD}",
        '<add key="ApiKey" value="S"/>',
        '<add key="Timeout" value="hunter2"/>',
    ),
    Place(
        "an element",
        ("</",),
        rf"<(?:\w+:)?{_NAME}>\s{{0,80}}(?:<!\[cdata\[)?(?P<value>[^<\s]{{1,2000}}?)(?:\]\]>)?\s{{0,80}}</",
        "<password>S</password>",
        "<password>${db.password}</password>",
    ),
    Place(
        "an element with a name",
        ("</",),
        rf"(?:<key>|<name>|(?:name|key)=\"){_NAME}(?:</\w+>|\"[^<>]{{0,80}}>)\s{{0,80}}(?:<(?:string|value)>)?"
        r"(?P<value>[^<\s]{1,2000})</",
        '<string name="api_key">S</string>',
        '<string name="password">Password</string>',
        Telling.LIKELY,
    ),
    Place(
        "Terraform's variable",
        ('variable "',),
        rf"variable \"{_NAME}\" *\{{[^{{}}]{{0,500}}?\bdefault *= *{_QUOTED}",
        'variable "db_password" {\n  type    = string\n  default = "S"\n}',
        'variable "db_password" {}\nvariable "region" {\n  default = "west2"\n}',
    ),
    Place(
        "an option's default",
        ("default",),
        rf"\(\s*(?:['\"]-\w['\"], )?['\"]{_NAME}['\"],[^()]{{0,200}}?\bdefault ?[=:] ?{_QUOTED}",
        'add_argument("--password", help="of the user", default="S")',
        'add_argument("--host", default="hunter2")',
    ),
)

_FLAGS = (
    Place(
        "a flag with a telling name",
        _STEMS,
        r"(?<![\w-])--?(?P<name>[a-z][a-z_.-]{1,60}+) "
        r"(?!-|(?:is|flags?|options?|arguments?|or|and|to|must|requires?|for|can)\b)"
        rf"{_WORD}",
        "keytool -storepass S",
        "the --token flag is required",
    ),
    Place(
        "a user and password as a flag",
        ("curl", "wget", "smbclient", "http"),
        r"(?<!\S)(?:-[a-z]{0,4}u ?|--(?:proxy-)?user[ =]|--auth[ =]|-a )['\"]?[\w.@$\\{}-]{0,100}+[:%](?!//)"
        r"(?P<value>(?<=['\"]).*?|[^\s'\"]{1,300})",
        "curl -su app:S host",
        "curl -u app:$PASSWORD host",
    ),
    Place(
        "a key as curl's user",
        ("curl",),
        rf"curl{_LATER}(?:-[a-z]{{0,4}}u ?|--user[ =])['\"]?(?P<value>[^\s:'\"]{{1,300}}):(?![^\s'\"])",
        "curl -u S: host",
        "curl -u anonymous: host",
        Telling.LIKELY,
    ),
    Place(
        "OpenSSL's password",
        ("pass:",),
        r"-pass(?:in|out|word)? ['\"]?pass:(?P<value>[^\s'\"]{1,300})",
        "openssl rsa -passin pass:S",
        "openssl rsa -passin env:KEY_PASSWORD",
    ),
    Place(
        "a secret that is piped in",
        ("-stdin", "--with-token", "passwd", "secret ", "sudo -s"),
        rf"(?:echo(?: -n)?|printf(?: ['\"]?%s\S{{0,3}})?) {_WORD} ?\|[^\n|]{{0,200}}?"
        r"(?:-stdin|--with-token|passwd|sudo -s|secret (?:set|create|put))",
        "echo S | docker login --password-stdin",
        'echo "$TOKEN" | docker login --password-stdin',
    ),
    _flag_of("MySQL's -p", r"mysql|mysqldump|mysqladmin|mariadb|7z", "-p", "mysql -u app -pS", "mysql -p shop"),
    _flag_of(
        "-p, for a password",
        r"sshpass|login|mongo|mongosh|mongodump|mongorestore|mongoimport|mongoexport|sqlcmd|bcp|twine|mosquitto_[ps]ub",
        "-p ?",
        "mongosh -u app -p S",
        "mkdir -p hunter2",
    ),
    Place(
        "a password after its user",
        ("rabbitmqctl", "htpasswd"),
        rf"(?:rabbitmqctl (?:add_user|change_password)|htpasswd -[a-z]*b[a-z]*(?: \S+)?) \S+ {_WORD}",
        "rabbitmqctl add_user app S",
        "rabbitmqctl delete_user app2000",
    ),
    _flag_of("Redis's -a", "redis-cli|redis-benchmark", "-a ", "redis-cli -a S ping", "redis-cli -h cache1 ping"),
    _flag_of("LDAP's -w", "ldapsearch|ldapadd|ldapmodify", "-w ", "ldapsearch -w S", "ldapsearch -W -b shop"),
    _flag_of("OpenSSL's -k", "openssl enc", "-k ", "openssl enc -k S", "openssl enc -kfile secret1"),
    _flag_of(
        "the body of a secret",
        "secret set|secret put|secret create|create-secret|put-secret-value",
        "-b |--(?:body|value|secret-string)[ =]",
        "gh secret set NAME --body S",
        "gh issue create --body hunter2",
    ),
)

PLACES = (*_ADDRESSES, *_HEADERS, *_STATEMENTS, *_PAIRS, *_FLAGS)


def spans_in(passage: Passage, places: tuple[Place, ...] = PLACES) -> Iterator[Span]:
    for place in places:
        if any(hint in passage.lower for hint in place.hints):
            for found in _matches(passage, place):
                yield from _secret_at(passage, place, found)


def _matches(passage: Passage, place: Place) -> Iterator[re.Match[str]]:
    for found in re.finditer(place.expression, passage.lower):
        if place.each:
            yield from re.compile(place.each).finditer(passage.lower, *found.span())
        else:
            yield found


def _secret_at(passage: Passage, place: Place, found: re.Match[str]) -> Iterator[Span]:
    name, telling = "", place.telling
    if "name" in found.re.groupindex:
        name = passage.text[found.start("name") : found.end("name")]
        telling = min(telling, names.telling(name))
    start, end = _word_span(passage, found) if "word" in found.re.groupindex else found.span("value")
    if values.is_secret(passage.text[start:end], telling, name):
        yield start, end


def _word_span(passage: Passage, found: re.Match[str]) -> Span:
    start, end = found.span("word")
    literal = literal_at(passage.text, start)
    if literal and not (literal.quote and passage.is_within(literal.quote, start)):
        return literal.content_span
    return start, start + len(bare_values.trimmed(passage, start, passage.text[start:end]))
