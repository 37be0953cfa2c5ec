"""Secrets in addresses, and in the headers of HTTP."""

from epl_run.redact.names import Telling
from epl_run.redact.places.place import Place

_CREDENTIAL = r"""(?!realm=|error=)(?P<value>[^\s'"`\\,;)]{4,2000}+)"""
_HOST = r"(?=[\w\[$%{/])"

ADDRESSES = (
    Place(
        "a password in an address",
        ("//",),
        rf"(?<=[\w:])//[^\s/:'\"]{{0,200}}+:(?!\d{{1,5}}[/?#,])(?P<value>[^\s'\"]{{1,300}}?)@{_HOST}(?![^\s'\"@,?]{{0,100}}(?<!/)@)",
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

HEADERS = (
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
