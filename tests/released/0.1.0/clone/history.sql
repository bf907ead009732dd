BEGIN TRANSACTION;
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    repository TEXT NOT NULL,
    at REAL NOT NULL,
    source TEXT NOT NULL,  -- check, practice, spot-check, boss or review
    module TEXT NOT NULL,
    path TEXT NOT NULL,
    symbol TEXT NOT NULL,
    concept TEXT NOT NULL,
    kind TEXT NOT NULL,
    result TEXT NOT NULL,  -- correct, partial or incorrect
    xp INTEGER NOT NULL
);
INSERT INTO "answers" VALUES(1,'@CLONE@/.git',1.79822678429395151145e+09,'practice','shop/packing','shop/packing/fees.py','wrap','why wrap','explain','correct',10);
INSERT INTO "answers" VALUES(2,'@CLONE@/.git',1.79822678441504716869e+09,'practice','shop/packing','shop/packing/fees.py','ribbon','why ribbon','explain','incorrect',0);
INSERT INTO "answers" VALUES(3,'@CLONE@/.git',1.79822678496020150183e+09,'check','shop/cards','shop/cards/fees.py','','debit fees','what-happens','correct',20);
INSERT INTO "answers" VALUES(4,'@CLONE@/.git',1.7982267849606058598e+09,'check','shop/cards','shop/cards/fees.py','','credit fees','what-happens','incorrect',0);
INSERT INTO "answers" VALUES(5,'@CLONE@/.git',1.7982267849607567787e+09,'check','shop/cards','shop/cards/fees.py','','prepaid fees','what-happens','correct',20);
INSERT INTO "answers" VALUES(6,'@CLONE@/.git',1.79822678663586592675e+09,'check','shop/tax','shop/tax/fees.py','','sales fees','what-happens','incorrect',0);
INSERT INTO "answers" VALUES(7,'@CLONE@/.git',1.7982267866362814903e+09,'check','shop/tax','shop/tax/fees.py','','border fees','what-happens','incorrect',0);
INSERT INTO "answers" VALUES(8,'@CLONE@/.git',1.79822678663640856747e+09,'check','shop/tax','shop/tax/fees.py','','luxury fees','what-happens','correct',20);
INSERT INTO "answers" VALUES(9,'@CLONE@/.git',1.79822678767775964736e+09,'check','shop/legacy','shop/legacy/fees.py','','fax fees','what-happens','correct',20);
INSERT INTO "answers" VALUES(10,'@CLONE@/.git',1.79822678767818808559e+09,'check','shop/legacy','shop/legacy/fees.py','','telex fees','what-happens','correct',20);
INSERT INTO "answers" VALUES(11,'@CLONE@/.git',1.79822678767835330963e+09,'check','shop/legacy','shop/legacy/fees.py','','pager fees','what-happens','correct',20);
CREATE TABLE asked (
    repository TEXT, identity TEXT, path TEXT NOT NULL, prompt TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (repository, identity)
) WITHOUT ROWID;
INSERT INTO "asked" VALUES('@CLONE@/.git','1438ab1257b206dd7a15','shop/legacy/fees.py','Who pays for telex?',1.79822678744445371623e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','30f23ac772a8cbcaee99','shop/cards/fees.py','Who pays for credit?',1.79822678495276165001e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','37f6e9d6e4206ae0699c','shop/legacy/fees.py','Who pays for fax?',1.79822678724765801436e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','3841ef5d158f71cf3307','shop/packing/fees.py','Why is there a fee for ribbon?',1.79822678441475820539e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','44cb67189e64a10f4da8','shop/tax/fees.py','Who pays for border?',1.7982267866284179687e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','71647885ff0b76650295','shop/cards/fees.py','Who pays for debit?',1.79822678495276165001e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','73c0a90011c72dbc4d65','shop/packing/fees.py','Why is there a fee for wrap?',1.79822678429376506801e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','870fbc53fdebdf02fab6','shop/cards/fees.py','Who pays for prepaid?',1.79822678495276165001e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','acd0c0ef82c70af2d433','shop/tax/fees.py','Who pays for luxury?',1.7982267866284179687e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','b5df9e91c6bf7491a15d','db/orders.sql','In your own words: what does the change to db/orders.sql do, and what could go wrong with it?',1.79822678589147520061e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','d3554595df22f3ce208b','shop/legacy/fees.py','Who pays for pager?',1.79822678764155077929e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','e1e8c17210ca7dced93d','shop/tax/fees.py','Who pays for sales?',1.7982267866284179687e+09);
INSERT INTO "asked" VALUES('@CLONE@/.git','ee74ae1486ae3c833fa9','shop/post/fees.py','Who pays for letter?',1.79822678813212728492e+09);
CREATE TABLE badges (repository TEXT, badge TEXT, at REAL NOT NULL, PRIMARY KEY (repository, badge)) WITHOUT ROWID;
INSERT INTO "badges" VALUES('@CLONE@/.git','first_blood',1.79822678429395151145e+09);
CREATE TABLE checks (
    repository TEXT NOT NULL, quiz TEXT NOT NULL, at REAL NOT NULL, checkpoint TEXT NOT NULL,
    score INTEGER, result TEXT NOT NULL, log TEXT
);
INSERT INTO "checks" VALUES('@CLONE@/.git','bf07620b',1.79822678495882034297e+09,'standalone',67,'pass','docs/knowledge-checks/2026-12-25-standalone-SHOP-7.md');
INSERT INTO "checks" VALUES('@CLONE@/.git','90405909',1.79822678541111731533e+09,'pr',NULL,'override','docs/knowledge-checks/2026-12-25-pr-SHOP-7.md');
INSERT INTO "checks" VALUES('@CLONE@/.git','3dd46c7b',1.79822678589846539493e+09,'standalone',NULL,'ungraded','docs/knowledge-checks/2026-12-25-standalone-SHOP-7.md');
INSERT INTO "checks" VALUES('@CLONE@/.git','ce50df58',1.79822678663482928276e+09,'standalone',33,'gaps-detected','docs/knowledge-checks/2026-12-25-standalone-SHOP-7.md');
INSERT INTO "checks" VALUES('@CLONE@/.git','25ab3ec3',1.79822678767745232578e+09,'plan',100,'pass','docs/knowledge-checks/2026-12-25-plan-SHOP-7.md');
CREATE TABLE comparisons (key TEXT PRIMARY KEY, comparison TEXT NOT NULL);
INSERT INTO "comparisons" VALUES('1:py::26c640edd27f0f32f01bc96fa4f8b4befeab6582:False:False','[[["+194cec9ed423542d","debit",[1],true],["+a1adbd7bfdb6e4ad","debit",[2],false],["+0e807baf61ca135e","debit",[3],false],["+4495004dd5a89171","debit",[4],false],["+c79eec94b0848dcd","credit",[7],true],["+78c12784ef0d9fc5","credit",[8],false],["+ac4ba955cac11a6d","credit",[9],false],["+963e638779b6743f","credit",[10],false],["+2f155ed889a40e51","prepaid",[13],true],["+952e82a7cb17ef74","prepaid",[14],false],["+dae3fe7caa419020","prepaid",[15],false],["+12cf8c9a5a20b882","prepaid",[16],false]],"",[],[]]');
INSERT INTO "comparisons" VALUES('1:py::63c26294cf3d6f6ee3564b7d5240e326fd99e6cc:False:False','[[["+0e2510f82b2387a8","fax",[1],true],["+0ba10bae1aebf3cf","fax",[2],false],["+622d6f25dfdf4db2","fax",[3],false],["+b7f7bcc21971804f","fax",[4],false],["+e9f70052d163fc99","telex",[7],true],["+87a9d0a48c4c6b1d","telex",[8],false],["+2d42293a4f3359a7","telex",[9],false],["+87cb65753d78a8bf","telex",[10],false],["+b40a0b5dce2b90e6","pager",[13],true],["+f1cfb833125d9dd0","pager",[14],false],["+a379ea087bfb5e70","pager",[15],false],["+9c0cf54547c32662","pager",[16],false]],"",[],[]]');
INSERT INTO "comparisons" VALUES('1:sql::95f99966a1b069357bec1a22db30b48e9dee90be:False:False','[[["+9da3bf6a48f3e194","",[1],false],["+ab16d5632273898d","",[2],false],["+9da3bf6a48f3e194","",[3],false],["+da4b5513f94f7de6","",[4],false],["+9da3bf6a48f3e194","",[5],false],["+b37ed5c3d3e60cc9","",[6],false]],"",[],[]]');
INSERT INTO "comparisons" VALUES('1:py::23e730ce70004c4d5336f959794430f119c6dd94:False:False','[[["+c693b4f158a36b6b","sales",[1],true],["+8ab9dbbc19ee281f","sales",[2],false],["+59b72b01cccfc0f7","sales",[3],false],["+4ea58fee5deb7b4f","sales",[4],false],["+dd05d13feaaca517","border",[7],true],["+8aeb0b07e5b44697","border",[8],false],["+adfe0448727ea284","border",[9],false],["+02d1d6a6a4ee6e8f","border",[10],false],["+c48f602cca827eec","luxury",[13],true],["+3899d4f134c4d05c","luxury",[14],false],["+a9b6dd58bd54cca5","luxury",[15],false],["+f263a007b67beb50","luxury",[16],false],["+7ff954f89a06c09b","city",[19],true],["+6a29bdd4eea0f3a8","city",[20],false],["+309910ca1a088315","city",[21],false],["+2c734ab0792b268a","city",[22],false],["+2059627328e9437b","state",[25],true],["+1e2e964b140f7767","state",[26],false],["+253f8b886bc574e6","state",[27],false],["+636038eeae93b291","state",[28],false],["+b1b1705167006164","road",[31],true],["+d86e3c30e2e9bb77","road",[32],false],["+bfe97e9fdea7c021","road",[33],false],["+dba7dae4505a8f5c","road",[34],false]],"",[],[]]');
INSERT INTO "comparisons" VALUES('1:py::b18dac930ad30f6ff62684abc000c8c734f68164:False:False','[[["+3cf1c9910da13f14","letter",[1],true],["+5081481fff526361","letter",[2],false],["+92da1bc68606604b","letter",[3],false],["+2f95e64bbd67d1d5","letter",[4],false],["+fe01e8a00436a289","parcel",[7],true],["+76e3d6edf485fbe6","parcel",[8],false],["+79ca7639a2c7558e","parcel",[9],false],["+c32800302c626cac","parcel",[10],false],["+6031bb95ae29d9ac","pallet",[13],true],["+d0d75e667aed8af9","pallet",[14],false],["+22fe01406b5801b9","pallet",[15],false],["+95434e336b754492","pallet",[16],false]],"",[],[]]');
CREATE TABLE failed (repository TEXT, mark TEXT, PRIMARY KEY (repository, mark)) WITHOUT ROWID;
INSERT INTO "failed" VALUES('@CLONE@/.git','+02d1d6a6a4ee6e8f');
INSERT INTO "failed" VALUES('@CLONE@/.git','+1e2e964b140f7767');
INSERT INTO "failed" VALUES('@CLONE@/.git','+2059627328e9437b');
INSERT INTO "failed" VALUES('@CLONE@/.git','+253f8b886bc574e6');
INSERT INTO "failed" VALUES('@CLONE@/.git','+2c734ab0792b268a');
INSERT INTO "failed" VALUES('@CLONE@/.git','+309910ca1a088315');
INSERT INTO "failed" VALUES('@CLONE@/.git','+3899d4f134c4d05c');
INSERT INTO "failed" VALUES('@CLONE@/.git','+4ea58fee5deb7b4f');
INSERT INTO "failed" VALUES('@CLONE@/.git','+59b72b01cccfc0f7');
INSERT INTO "failed" VALUES('@CLONE@/.git','+636038eeae93b291');
INSERT INTO "failed" VALUES('@CLONE@/.git','+6a29bdd4eea0f3a8');
INSERT INTO "failed" VALUES('@CLONE@/.git','+7ff954f89a06c09b');
INSERT INTO "failed" VALUES('@CLONE@/.git','+8ab9dbbc19ee281f');
INSERT INTO "failed" VALUES('@CLONE@/.git','+8aeb0b07e5b44697');
INSERT INTO "failed" VALUES('@CLONE@/.git','+a9b6dd58bd54cca5');
INSERT INTO "failed" VALUES('@CLONE@/.git','+adfe0448727ea284');
INSERT INTO "failed" VALUES('@CLONE@/.git','+b1b1705167006164');
INSERT INTO "failed" VALUES('@CLONE@/.git','+bfe97e9fdea7c021');
INSERT INTO "failed" VALUES('@CLONE@/.git','+c48f602cca827eec');
INSERT INTO "failed" VALUES('@CLONE@/.git','+c693b4f158a36b6b');
INSERT INTO "failed" VALUES('@CLONE@/.git','+d86e3c30e2e9bb77');
INSERT INTO "failed" VALUES('@CLONE@/.git','+dba7dae4505a8f5c');
INSERT INTO "failed" VALUES('@CLONE@/.git','+dd05d13feaaca517');
INSERT INTO "failed" VALUES('@CLONE@/.git','+f263a007b67beb50');
CREATE TABLE gates (worktree TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (worktree, name));
INSERT INTO "gates" VALUES('@CLONE@','batch','{"baseline": "619b36796a8b45b849f350c0d6349a31c9afbf4a", "passed_at": null, "overrides": {}, "cleared": true, "waived": false, "flawed": false, "plan_waiting": false}');
INSERT INTO "gates" VALUES('@CLONE@','round','[{"id": "d7037cc1", "closing": true, "level": "normal", "work": "", "author": "agent", "brief": "Fees change.", "slots": [["letter fees", "normal", 0, false], ["parcel fees", "normal", 0, false], ["pallet fees", "normal", 0, false]], "wordings": [[{"type": "choice", "topic": "edge-cases", "concept": "letter fees", "prompt": "Who pays for letter?", "options": ["The card", "The bank", "The till", "The wallet"], "answer": 3, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/post/fees.py", "quote": "return order.letter_fee + 1", "line": 4}], "author": "agent"}, 0, []], [{"type": "choice", "topic": "edge-cases", "concept": "parcel fees", "prompt": "Who pays for parcel?", "options": ["The bank", "The card", "The wallet", "The till"], "answer": 2, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/post/fees.py", "quote": "return order.parcel_fee + 1", "line": 10}], "author": "agent"}, 1, []], [{"type": "choice", "topic": "edge-cases", "concept": "pallet fees", "prompt": "Who pays for pallet?", "options": ["The till", "The bank", "The wallet", "The card"], "answer": 2, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/post/fees.py", "quote": "return order.pallet_fee + 1", "line": 16}], "author": "agent"}, 2, []]], "attempts": [{"slot": 0, "wording": 0, "grade": [{"type": "choice", "topic": "edge-cases", "concept": "letter fees", "prompt": "Who pays for letter?", "options": ["The card", "The bank", "The till", "The wallet"], "answer": 3, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/post/fees.py", "quote": "return order.letter_fee + 1", "line": 4}], "author": "agent"}, "A. The card", 0, [], null], "route": "relay"}], "objection": null, "notices": [], "exhausted": false}, [["b6c575af5b409d18cd7c9c1129e2b53186937d1c", "d0222d81be6fd5f4fcfb28bd37549d545d5327db", "SHOP-7-fees", "7c215e9930dc6544a4265ed82f9762fd7ef03059", true], true, null, [], "619b36796a8b45b849f350c0d6349a31c9afbf4a", []], [["shop/post/fees.py", 1, "adds `letter` (+4)", [1, 2, 3, 4], [], ""], ["shop/post/fees.py", 7, "adds `parcel` (+4)", [7, 8, 9, 10], [], ""], ["shop/post/fees.py", 13, "adds `pallet` (+4)", [13, 14, 15, 16], [], ""]]]');
CREATE TABLE misses (
    repository TEXT,
    concept TEXT COLLATE NOCASE,
    detail TEXT NOT NULL,       -- what was missed
    paths TEXT NOT NULL,        -- a JSON list
    in_a_row INTEGER NOT NULL,  -- 0 once it has been answered correctly
    at REAL NOT NULL,
    PRIMARY KEY (repository, concept)
) WITHOUT ROWID;
INSERT INTO "misses" VALUES('@CLONE@/.git','border fees','That is where the money is kept.','["shop/tax/fees.py"]',1,1.79822678663662052149e+09);
INSERT INTO "misses" VALUES('@CLONE@/.git','credit fees','That is where the money is kept.','["shop/cards/fees.py"]',1,1.7982267849608476162e+09);
INSERT INTO "misses" VALUES('@CLONE@/.git','sales fees','That is where the money is kept.','["shop/tax/fees.py"]',1,1.79822678663652539251e+09);
INSERT INTO "misses" VALUES('@CLONE@/.git','why ribbon','That is where the money is kept.','["shop/packing/fees.py"]',1,1.79822678441489529612e+09);
CREATE TABLE modules (
    repository TEXT,
    module TEXT,
    confidence INTEGER NOT NULL,  -- in hundredths, so that four right answers make exactly 0.6
    last_asked REAL NOT NULL,     -- 0 if unknown
    next_review TEXT NOT NULL,
    tree TEXT NOT NULL,           -- the git tree that was last asked about; empty if unknown
    PRIMARY KEY (repository, module)
) WITHOUT ROWID;
INSERT INTO "modules" VALUES('@CLONE@/.git','shop/cards',20,1.7982267849607567787e+09,'2026-12-26','5cf67d0af1932007c04c5e189dd4e9b862edb4dd');
INSERT INTO "modules" VALUES('@CLONE@/.git','shop/legacy',45,1.79822678767835330963e+09,'2026-12-28','619b36796a8b45b849f350c0d6349a31c9afbf4a');
INSERT INTO "modules" VALUES('@CLONE@/.git','shop/packing',5,1.79822678441504716869e+09,'2026-12-26','f857cc56819294f3b2aafce35593f9775075e123');
INSERT INTO "modules" VALUES('@CLONE@/.git','shop/tax',15,1.79822678663640856747e+09,'2026-12-26','619b36796a8b45b849f350c0d6349a31c9afbf4a');
CREATE TABLE pending_logs (worktree TEXT, path TEXT, PRIMARY KEY (worktree, path)) WITHOUT ROWID;
INSERT INTO "pending_logs" VALUES('@CLONE@','docs/knowledge-checks/2026-12-25-plan-SHOP-7.md');
INSERT INTO "pending_logs" VALUES('@CLONE@','docs/knowledge-checks/2026-12-25-pr-SHOP-7.md');
INSERT INTO "pending_logs" VALUES('@CLONE@','docs/knowledge-checks/2026-12-25-standalone-SHOP-7.md');
CREATE TABLE postponed (
    repository TEXT, identity TEXT, day TEXT NOT NULL, content TEXT NOT NULL,
    PRIMARY KEY (repository, identity)
);
INSERT INTO "postponed" VALUES('@CLONE@/.git','3841ef5d158f71cf3307','2026-12-26','{"question": {"type": "open", "topic": "patterns", "concept": "why ribbon", "prompt": "Why is there a fee for ribbon?", "concepts": ["the ledger balances", "nothing is paid twice", "auditors can follow it"], "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/packing/fees.py", "quote": "return order.ribbon_fee + 1", "line": 10}], "author": "command"}, "kind": "explain", "path": "shop/packing/fees.py", "name": "ribbon", "heading": "def ribbon(order):", "length": 4, "digest": "98f2259e6a9b2abfc1e08e5bc311c843b63c000d1df05777d58860d56e5d2375"}');
CREATE TABLE progress (
    repository TEXT PRIMARY KEY,
    xp INTEGER NOT NULL, sittings INTEGER NOT NULL, answered INTEGER NOT NULL, correct INTEGER NOT NULL,
    streak INTEGER NOT NULL, best_streak INTEGER NOT NULL, last_day TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO "progress" VALUES('@CLONE@/.git',130,1,11,7,1,1,'2026-12-25');
CREATE TABLE quiz_me_lines (repository TEXT, digest TEXT, PRIMARY KEY (repository, digest)) WITHOUT ROWID;
CREATE TABLE settled (
    repository TEXT, mark TEXT, path TEXT, count INTEGER NOT NULL,
    PRIMARY KEY (repository, mark, path)
) WITHOUT ROWID;
INSERT INTO "settled" VALUES('@CLONE@/.git','+0ba10bae1aebf3cf','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+0e2510f82b2387a8','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+0e807baf61ca135e','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+12cf8c9a5a20b882','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+194cec9ed423542d','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+2d42293a4f3359a7','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+2f155ed889a40e51','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+4495004dd5a89171','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+622d6f25dfdf4db2','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+78c12784ef0d9fc5','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+87a9d0a48c4c6b1d','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+87cb65753d78a8bf','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+952e82a7cb17ef74','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+963e638779b6743f','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+9c0cf54547c32662','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+9da3bf6a48f3e194','db/orders.sql',3);
INSERT INTO "settled" VALUES('@CLONE@/.git','+a1adbd7bfdb6e4ad','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+a379ea087bfb5e70','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+ab16d5632273898d','db/orders.sql',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+ac4ba955cac11a6d','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+b37ed5c3d3e60cc9','db/orders.sql',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+b40a0b5dce2b90e6','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+b7f7bcc21971804f','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+c79eec94b0848dcd','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+da4b5513f94f7de6','db/orders.sql',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+dae3fe7caa419020','shop/cards/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+e9f70052d163fc99','shop/legacy/fees.py',1);
INSERT INTO "settled" VALUES('@CLONE@/.git','+f1cfb833125d9dd0','shop/legacy/fees.py',1);
CREATE TABLE settled_trees (repository TEXT, tree TEXT, rules TEXT, PRIMARY KEY (repository, tree, rules)) WITHOUT ROWID;
CREATE TABLE state (repository TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (repository, name)) WITHOUT ROWID;
INSERT INTO "state" VALUES('@CLONE@/.git','rest began','1798226785.9000523');
INSERT INTO "state" VALUES('@CLONE@/.git','streak','0');
CREATE TABLE waiting (
    repository TEXT, key TEXT, content TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (repository, key)
);
INSERT INTO "waiting" VALUES('@CLONE@/.git','written 46bb2f0dfd73eef179c2ccddf8dadb3bc90913f474086b0a9123f814091b2c2a','{"brief": "Orders gain fees.", "questions": [{"type": "choice", "topic": "edge-cases", "concept": "debit fees", "prompt": "Who pays for debit?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/cards/fees.py", "quote": "return order.debit_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "credit fees", "prompt": "Who pays for credit?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/cards/fees.py", "quote": "return order.credit_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "prepaid fees", "prompt": "Who pays for prepaid?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/cards/fees.py", "quote": "return order.prepaid_fee + 1"}], "author": "command"}], "left_out": [], "tokens": [0, 0]}',1.79822678493591904644e+09);
INSERT INTO "waiting" VALUES('@CLONE@/.git','written c6e2afebb06b88e072dcf2f27a8ccf956e16bca2959897c7c8ef2ab8faa572e9','{"brief": "Orders gain fees.", "questions": [{"type": "choice", "topic": "edge-cases", "concept": "sales fees", "prompt": "Who pays for sales?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.sales_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "border fees", "prompt": "Who pays for border?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.border_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "luxury fees", "prompt": "Who pays for luxury?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.luxury_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "city fees", "prompt": "Who pays for city?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.city_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "state fees", "prompt": "Who pays for state?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.state_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "road fees", "prompt": "Who pays for road?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.road_fee + 1"}], "author": "command"}], "left_out": [], "tokens": [0, 0]}',1.79822678644795083992e+09);
INSERT INTO "waiting" VALUES('@CLONE@/.git','written 00b4ad7937fad73fa86cfb18101b9cc363b4d11daf0c0eca8c7ad325e7f24b0c','{"brief": "Orders gain fees.", "questions": [{"type": "choice", "topic": "edge-cases", "concept": "sales fees", "prompt": "Who pays for sales?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.sales_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "border fees", "prompt": "Who pays for border?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.border_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "luxury fees", "prompt": "Who pays for luxury?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.luxury_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "city fees", "prompt": "Who pays for city?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.city_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "state fees", "prompt": "Who pays for state?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.state_fee + 1"}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "road fees", "prompt": "Who pays for road?", "options": ["The wallet", "The card", "The bank", "The till"], "answer": 0, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.road_fee + 1"}], "author": "command"}], "left_out": [], "tokens": [0, 0]}',1.79822678685877346987e+09);
INSERT INTO "waiting" VALUES('@CLONE@/.git','quiz 8b527e42','{"request": {"staged": false, "base": "", "range": "", "only": "", "named": "", "outside": null}, "target": ["b6c575af5b409d18cd7c9c1129e2b53186937d1c", "619b36796a8b45b849f350c0d6349a31c9afbf4a", "SHOP-7-fees", "df3a37cb65b607ce4fd3c10e736e2f8838a630c4", true], "mode": "strict", "quiz": {"id": "8b527e42", "author": "command", "brief": "Orders gain fees.", "questions": [{"type": "choice", "topic": "edge-cases", "concept": "city fees", "prompt": "Who pays for city?", "options": ["The bank", "The till", "The wallet", "The card"], "answer": 2, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.city_fee + 1", "line": 22}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "state fees", "prompt": "Who pays for state?", "options": ["The bank", "The wallet", "The card", "The till"], "answer": 1, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.state_fee + 1", "line": 28}], "author": "command"}, {"type": "choice", "topic": "edge-cases", "concept": "road fees", "prompt": "Who pays for road?", "options": ["The card", "The bank", "The wallet", "The till"], "answer": 2, "explanation": "That is where the money is kept.", "evidence": [{"path": "shop/tax/fees.py", "quote": "return order.road_fee + 1", "line": 34}], "author": "command"}], "spares": [], "not_quizzed": [["db/orders.sql", "already checked"], ["shop/cards/fees.py", "already checked"], ["shop/legacy/fees.py", "already checked"]], "notices": [], "tokens": [0, 0]}}',1.79822678686158204074e+09);
CREATE INDEX checks_by_time ON checks (repository, at);
CREATE INDEX answers_by_module ON answers (repository, module, id);
COMMIT;
PRAGMA user_version = 1;
