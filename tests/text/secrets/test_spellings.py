"""What is hidden and what stays. In a template, § stands for the value."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_check.text.redaction import REDACTED, is_secret_file, redact

# Token-shaped values are put together here, so that secret scanners find none in this file.
RANDOM = "".join(["Zq81LmN4", "pTz09RkW", "x7YbQ3vD", "h5GjS2cF"])
HEX = "".join(["5dfd5587e5b230db", "dd9139d2bc93aa01"])
WORDS, WEAK, CHOSEN, STRONG = "lookdontouch", "tangerine88", "Marigold2019", "Harb0ur!Lite"

NAMED = [
    ("a.py", 'DB_PASSWORD = "§"'),
    ("a.py", 'API_KEY: Final[str] = "§"'),
    ("a.py", 'SECRET_KEY = (\n    "§"\n)'),
    ("a.py", 'CLIENT_SECRET_PROD = b"§"'),
    ("a.py", 'if form["password"] != "§":\n    pass'),
    ("a.py", 'if "§" == password:\n    pass'),
    ("a.py", 'def connect(user: str = "app", password: str = "§"): ...'),
    ("a.py", 'url = os.getenv("DB_PASSWORD", "§")'),
    ("a.py", 'pw = os.environ.get("DB_PW") or "§"'),
    ("a.py", 'parser.add_argument("--password", help="the password", default="§")'),
    ("a.py", 'connect("host=db password=§ dbname=shop")'),
    ("a.py", 'senha = "§"'),
    ("a.js", "const password = `§`;"),
    ("a.js", 'const auth = { user: "a", pass: "§" };'),
    ("a.js", "await page.getByLabel('Password').fill('§');"),
    ("a.ts", "private jwtSecret: string = process.env.JWT ?? '§';"),
    ("a.rs", 'static PASSWORD: &\'static str = "§";'),
    ("a.rs", 'let secret = String::from("§");'),
    ("a.go", 'var jwtKey = []byte("§")'),
    ("a.go", 'var apiKey string = "§"'),
    ("a.c", '#define WIFI_PASSWORD "§"'),
    ("a.c", 'if (strcmp(password, "§") == 0) {'),
    ("A.java", 'ds.setPassword("§");'),
    ("A.java", 'if ("§".equals(password)) {'),
    ("A.java", 'String body = "{\\"password\\":\\"§\\"}";'),
    ("A.java", '@Value("${db.password:§}")'),
    ("A.cs", 'public string Password { get; set; } = "§";'),
    ("a.php", "define('DB_PASSWORD', '§');"),
    ("a.rb", "{ :password => '§' }"),
    ("a.clj", '{:password "§"}'),
    ("a.sql", "CREATE ROLE app WITH LOGIN PASSWORD '§';"),
    ("a.sh", "PGPASSWORD=§ psql shop"),
    ("a.sh", 'ADMIN_PASS="${ADMIN_PASS:-§}"'),
    ("a.sh", "deploy --password § --now"),
    ("a.sh", 'curl -H "X-Api-Key: §" "https://h/?secret=§&page=2"'),
    ("Dockerfile", "ENV API_TOKEN §"),
    ("redis.conf", "requirepass §"),
    ("a.properties", "spring.datasource.password=§"),
    ("a.yml", "password: §  # production\nuser: app"),
    ("a.yml", "password: >-\n  §\nuser: app"),
    ("a.yml", "- name: DB_PASSWORD\n  value: §\n- name: DB_USER\n  value: shopkeeper"),
    ("a.yml", "DBPassword:\n  Type: String\n  Default: §"),
    ("a.json", '{"Default": "Server=db;User Id=sa;Password=§;Encrypt=true"}'),
    ("a.tf", 'variable "db_password" {\n  description = "Its (only) password"\n  default = "§"\n}'),
    ("a.xml", "<password>§</password>"),
    ("a.config", '<add key="PaymentSecret" value="§" />'),
    ("Info.plist", "<key>APIKey</key>\n<string>§</string>"),
    ("README.md", "    export DB_PASSWORD=§"),
]
PLACED = [
    ("a.py", 'URL = "postgres://app:§@db/shop"'),
    ("a.go", 'var dsn = "app:§@tcp(db:3306)/shop"'),
    ("a.sh", "mysql -u root \\\n  -p'§' shop"),
    ("a.sh", "curl -u elastic:§ https://search"),
    ("a.sh", 'echo "§" | docker login -u ci --password-stdin'),
    ("a.py", 'run(["sshpass", "-p", "§", "ssh"])'),
    ("a.py", 'server.login(sender, "§")'),
    ("a.py", 'get(url, auth=("maria", "§"))'),
    ("a.php", "$db = new PDO($dsn, 'shopkeeper', '§');"),
    ("a.js", "jwt.sign({ id: 1 }, '§', { expiresIn: '1h' });"),
    ("a.sql", "CREATE USER 'a'@'%' IDENTIFIED BY '§';"),
    ("a.sql", "INSERT INTO users (name, password) VALUES ('maria', '§'), ('tomas', '§');"),
    ("users.csv", "name,password,role\nmaria,§,editor"),
    ("README.md", "| User | Password |\n| --- | --- |\n| maria | `§` |"),
    ("a.yaml", "kind: Secret\ndata:\n  conn: §\n---\nkind: ConfigMap\ndata:\n  colour: crimson"),
]
LOOSE = [
    ("a.md", "Login: demo / §"),
    ("a.py", 'token = "§"'),
    ("a.py", "# the staging password is §"),
    ("a.js", "cy.get('[data-cy=password]').type('§');"),
    ("a.js", "send(url, 'Bearer §');"),
    ("a.go", 'gin.BasicAuth(gin.Accounts{"admin": "§"})'),
    ("", "it compares the password with §, I think"),
]
VAGUE = [
    ("a.py", 'connect_to("§")'),
    ("a.sh", "export WEATHER_KEY=§"),
    ("a.json", '{"Jwt": {"Key": "§"}}'),
    ("A.java", 'store.load(input, "§".toCharArray());'),
]


def hides(path, template, value):
    shown = redact(template.replace("§", value) + "\n", path)
    assert shown == template.replace("§", REDACTED) + "\n"
    assert redact(shown, path) == shown


@pytest.mark.parametrize(("path", "template"), NAMED + PLACED)
def test_any_value_goes_where_its_name_or_place_is_a_secrets(path, template):
    for value in (WORDS, WEAK, CHOSEN, STRONG, HEX, RANDOM):
        hides(path, template, value)


@pytest.mark.parametrize(
    ("path", "template", "stays", "goes"),
    [(*row, WORDS, WEAK) for row in LOOSE] + [(*row, WEAK, CHOSEN) for row in VAGUE],
)
def test_a_weaker_sign_needs_a_value_that_looks_more_secret(path, template, stays, goes):
    assert redact(template.replace("§", stays), path) == template.replace("§", stays)
    for value in (goes, STRONG, RANDOM):
        hides(path, template, value)


@pytest.mark.parametrize(
    "value",
    ["123456", "admin", "pa$$word", "!Winter2024", "100%Sure!", "müller#2021", "My dog has bad breath."],
)
def test_passwords_as_people_choose_them(value):
    hides("a.py", 'password = "§"', value)
    hides("a.yml", "password: §\r\nuser: app\r", value)


@pytest.mark.parametrize(
    "value",
    [
        *(RANDOM, HEX, STRONG, f"{RANDOM}/{RANDOM[:9]}==", "3824211969:AA" + RANDOM, "$2b$12$" + RANDOM),
        *("ghp_" + "a1" * 18, "sk-" + "ant-" + "Zx9" * 12, "AKIA" + "QWERTYUIOPASDFGH", "shpat_" + HEX),
    ],
)
def test_some_values_need_no_name(value):
    hides("a.py", 'use("§")', value)
    hides("", "I think that it is §.", value)


def test_a_webhook_keeps_its_host():
    hides("a.py", 'post("https://hooks.example.invalid/services/T04/§")', RANDOM)


@pytest.mark.parametrize("end", ["-----END RSA PRIVATE" + " KEY-----", ""])
@pytest.mark.parametrize("newline", ["\n", "\\n"])
def test_a_private_key_loses_every_line(newline, end):
    hides("", newline.join(["-----BEGIN RSA PRIVATE" + " KEY-----", "§", "§", end]), "A" * 64)


def test_a_secret_goes_wherever_the_file_repeats_it():
    hides("a.py", 'password = "§"\n\n\n\n\nassert sent == ["§"]', WEAK)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yml", "permissions:\n  id-token: write\npersist-credentials: false\nsecrets: inherit"),
        ("a.yml", "token: ${{ secrets.NPM_TOKEN }}\npassword: !Ref DbPassword\nsecret: *shared"),
        ("a.yml", "password_file: /run/secrets/db\nsecretName: shop-tls-2024\nkey: node20-deps-v3"),
        ("a.yml", f"uses: k1LoW/auth-action@{HEX}0a1b2c3d\nimage: app@sha256:{HEX}{HEX}"),
        ("locales/de.yml", "password: Kennwort"),
        ("a.js", 'fetch(url, { credentials: "include" });'),
        ("a.js", 'const RESET_PASSWORD = "reset-password", TOKEN_KEY = "app.auth.token";'),
        ("a.js", 'errors = { password: "Must be at least 8 characters" };'),
        ("a.ts", "interface Login { password: string; token?: 'access' | 'refresh' }"),
        ("a.py", 'TOKEN_URL = "https://auth.example.invalid/token"\nAPI_KEY_HEADER = "X-Api-Key"'),
        ("a.py", 'password = getpass("Password: ")\nsecret = request.form["answer"]'),
        ("a.py", 'print("Password: " + shown + " was refused")'),
        ("a.py", 'url = f"postgres://{user}:{password}@db:5432/shop?token={token!r}"'),
        ("a.py", 'if token == "newline":\n    token = next_token(lexer)'),
        ("a.py", 'fields = ["username", "password", "telephone"]\nMAX_TOKENS = 128000'),
        ("a.py", 'api_key = "<your-api-key>"\nsecret = "test-secret"\npassword = "********"'),
        ("a.py", 'secret = sha256digest(data)\npassword = password.encode("latin1")'),
        ("a.py", '"""Pass `next_page` to go on."""\nPASSWORD_RULE = r"^[a-z0-9]{8,}$"'),
        ("a.py", f'md5 = "{HEX}"\ncommit = "{HEX}0a1b2c3d"\nrun = "1a55fda1-a92f-4168-8cbc-27e2c0ffee11"'),
        ("a.py", 'if pem.startswith("-----BEGIN PRIVATE" " KEY-----"):\n    return other'),
        ("a.json", f'{{"integrity": "sha512-{RANDOM}==", "client_id": "{RANDOM}"}}'),
        ("a.sh", 'TOKEN=$(cat /run/token)\nmysql -u app -p"$MYSQL_PWD" shop\nmkdir -p login/assets'),
        ("a.py", 'def check(password):\n    """Slow on purpose."""\n    if password: return "accepted"'),
        ("a.py", 'if not password:\n    print("denied42")\nurl = "https://x-access-token:%s@host"'),
        ("a.rs", f'let log = "\n{HEX}0a1b2c3d first commit\n";'),
        ("a.py", 'fields = ("password1", "password2")\npassword = form.get("password1")'),
        ("a.sh", 'docker login -p "$P"; mkdir -p build\ndocker run --name mongo -p 27017:27017 mongo'),
        ("a.tf", "password = random_password.db.result"),
        ("a.txt", f"-----BEGIN CERTIFICATE-----\n{RANDOM}\n-----END CERTIFICATE-----"),
        ("", "What does `connect(password=hashed)` do when the token is missing?"),
    ],
)
def test_ordinary_values_stay(path, text):
    assert redact(text, path) == text


def test_code_still_parses():
    numbers = ", ".join(["0x2b"] * 8)
    code = f'''
password = 48151623
aes_key = bytes([
    {numbers},
    {numbers},
])
secret = """{CHOSEN}
{WEAK}"""
note = f"password={STRONG}{{suffix!r}}"
'''
    shown = redact(code, "a.py")
    assert not any(value in shown for value in ("48151623", "0x2b", CHOSEN, WEAK, STRONG))
    assert [node.lineno for node in ast.parse(shown).body] == [node.lineno for node in ast.parse(code).body]


PIECES = [*"\"'`\\=:,;()[]{}<>@ \n#|İ", "password", "key", "login", "://", " -p", "mysql", WEAK, RANDOM]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["", "a.py", "a.yml"]))
def test_any_text_keeps_its_lines_and_settles_at_once(text, path):
    shown = redact(text, path)
    assert shown.count("\n") == text.count("\n")
    assert redact(shown, path) == shown


@pytest.mark.parametrize("filler", ["a1", '\\"', "'", "\n", " ", "a:b@", "-----BEGIN X-----"])
def test_a_secret_is_found_after_a_great_deal_of_anything(filler):
    shown = redact(f'password {filler * (100_000 // len(filler))}\npassword = "{WORDS}"\n', "a.py")
    assert shown.endswith(f'password = "{REDACTED}"\n')


def test_files_that_are_never_read():
    unread = [
        ".env.local",
        "ops/terraform.tfstate.backup",
        "id_rsa.bak",
        "home/.kube/config",
        "db_password.txt",
    ]
    assert all(map(is_secret_file, unread))
    assert not any(map(is_secret_file, ["id_rsa.pub", "src/secrets.py", "docs/tokens.txt", "app/config"]))
