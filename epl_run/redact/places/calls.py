"""Secrets that code gives to a function, or that a message quotes."""

from epl_run.redact.names import Telling
from epl_run.redact.places.place import NAME, QUOTED, STRING, WORD, Place

CALLS = (
    Place(
        "a user and password as arguments",
        ("login(", "auth", "credential"),
        r"(?:login|auth|authenticate|basicauth\w*|digestauth|credentials?|authenticationtoken)(?:\(| ?[=:] ?[(\[])\s*"
        rf"(?:{STRING}|[\w.]{{1,60}}),\s*{QUOTED}(?:\.\w+\(\))?,?\s*[)\]]",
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
        each=rf",\s*{QUOTED}",
    ),
    Place(
        "a key that signs a web token",
        ("jwt.",),
        rf"jwt\.(?:sign|verify|encode|decode)\((?:\{{[^{{}}\n]{{0,200}}\}}|[\w.]{{1,60}}), {QUOTED}",
        "jwt.sign({ id: 1 }, 'S')",
        "jwt.sign({ id: 'user2000' }, key)",
    ),
    Place(
        "a login by a token alone",
        ("login",),
        rf"(?:vault login |\.login\((?:key=)?(?={STRING}\))){WORD}",
        "client.login('S')",
        "client.login('user2000', password)",
        Telling.LIKELY,
    ),
    Place(
        "PowerShell's secure string",
        ("securestring",),
        rf"convertto-securestring (?:-string )?{QUOTED}",
        'ConvertTo-SecureString "S" -AsPlainText',
        'ConvertTo-SecureString "$env:PASSWORD" -AsPlainText',
    ),
    Place(
        "a secret that a message quotes",
        ("key", "password", "token"),
        rf"(?:api key|password|token) (?:provided|given|used|supplied|was): {WORD}",
        "Incorrect API key provided: S",
        "Incorrect API key provided: none",
        Telling.LIKELY,
    ),
    Place(
        "a password that a test types",
        ("password",),
        r"(?:password[^\n]{0,30}\.(?:fill|type|send_?keys)\("
        rf"|\.(?:fill|type)\([^\n,]{{0,60}}password[^\n,]{{0,30}}, ){QUOTED}",
        "page.fill('#password', 'S')",
        "page.fill('#email', 'hunter2')",
    ),
    Place(
        "a user and password that are assigned together",
        ("pass", "secret"),
        rf", {NAME} = \(?{STRING}, {QUOTED}",
        'user, password = "app", "S"',
        'user, host = "app", "hunter2"',
    ),
    Place(
        "pytest's account of a value",
        ("where ",),
        rf"where b?{QUOTED} = [^\n]{{0,300}}?(?P<name>\w{{1,80}}+)['\"]?[)\]]?(?:\(\))?(?=\r?\n|\Z)",
        "where 'S' = Settings().api_key",
        "where 'hunter2' = Settings().name",
    ),
)
