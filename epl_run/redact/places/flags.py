"""Secrets on command lines."""

from epl_run.redact import signs
from epl_run.redact.names import Telling
from epl_run.redact.places.place import WORD, Place

# Other words of the same command, which may go on over several lines.
_LATER = r"(?:(?:\\\r?\n|[^\n|;]){0,300}?[ \t])"


def _flag_of(name: str, programs: str, flags: str, hit: str, near_miss: str) -> Place:
    """A flag that takes a secret only with these programs."""
    hints = tuple(program.split()[0] for program in programs.split("|"))
    return Place(name, hints, rf"(?:{programs})\b{_LATER}(?:{flags})(?![-=]){WORD}", hit, near_miss)


FLAGS = (
    Place(
        "a flag with a telling name",
        signs.STEMS,
        r"(?<![\w-])--?(?P<name>[a-z][a-z_.-]{1,60}+)(?<!keys) "
        r"(?!-|(?:is|flags?|options?|arguments?|or|and|to|must|requires?|for|can)\b)"
        rf"{WORD}",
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
        rf"(?:echo(?: -n)?|printf(?: ['\"]?%s\S{{0,3}})?) {WORD} ?\|[^\n|]{{0,200}}?"
        r"(?:-stdin|--with-token|passwd|sudo -s|secret (?:set|create|put))",
        "echo S | docker login --password-stdin",
        'echo "$TOKEN" | docker login --password-stdin',
    ),
    _flag_of("MySQL's -p", r"mysql|mysqldump|mysqladmin|mariadb|7z", "-p", "mysql -u app -pS", "mysql -p shop"),
    _flag_of(
        "-p, for a password",
        r"sshpass|login|mongo|mongosh|mongodump|mongorestore|mongoimport|mongoexport|sqlcmd|bcp|twine|mosquitto_pub|mosquitto_sub",
        "-p ?",
        "mongosh -u app -p S",
        "mkdir -p hunter2",
    ),
    Place(
        "a password after its user",
        ("rabbitmqctl", "htpasswd"),
        rf"(?:rabbitmqctl (?:add_user|change_password)|htpasswd -[a-z]*b[a-z]*(?: \S+)?) \S+ {WORD}",
        "rabbitmqctl add_user app S",
        "rabbitmqctl delete_user app2000",
    ),
    Place(
        "Sonar's login",
        ("sonar.login",),
        rf"sonar\.login={WORD}",
        "mvn -Dsonar.login=S verify",
        "mvn -Dsonar.login=admin verify",
        Telling.LIKELY,
    ),
    _flag_of("Redis's -a", "redis-cli|redis-benchmark", "-a ", "redis-cli -a S ping", "redis-cli -h cache1 ping"),
    _flag_of("LDAP's -w", "ldapsearch|ldapadd|ldapmodify", "-w ", "ldapsearch -w S", "ldapsearch -W -b shop"),
    _flag_of("-k, for a key", "openssl enc|nuget push", "-k ", "openssl enc -k S", "openssl enc -kfile secret1"),
    _flag_of(
        "the body of a secret",
        "secret set|secret put|secret create|create-secret|put-secret-value",
        "-b |--(?:body|value|secret-string)[ =]",
        "gh secret set NAME --body S",
        "gh issue create --body hunter2",
    ),
)
