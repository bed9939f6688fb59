SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.alerts (
    id integer NOT NULL,
    project_id integer NOT NULL,
    key text NOT NULL,
    finding json NOT NULL,
    started_at bigint NOT NULL,
    notified_at bigint,
    acknowledged_at bigint,
    silenced_until bigint,
    remind_at bigint,
    resolved_at bigint,
    resolution text
);
CREATE SEQUENCE public.alerts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.alerts_id_seq OWNED BY public.alerts.id;
CREATE TABLE public.annotations (
    id bigint NOT NULL,
    project_id integer NOT NULL,
    name text NOT NULL,
    created_at bigint NOT NULL,
    exact boolean NOT NULL,
    received_at bigint NOT NULL,
    deleted_at bigint,
    superseded boolean NOT NULL,
    task_id bigint,
    item_id bigint,
    rater_id integer,
    snapshots text NOT NULL
);
CREATE SEQUENCE public.annotations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.annotations_id_seq OWNED BY public.annotations.id;
CREATE TABLE public.attempts (
    id integer NOT NULL,
    delivery_id integer NOT NULL,
    started_at bigint NOT NULL,
    finished_at bigint,
    result text NOT NULL,
    status integer,
    detail text NOT NULL
);
CREATE SEQUENCE public.attempts_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.attempts_id_seq OWNED BY public.attempts.id;
CREATE TABLE public.backlog (
    id bigint NOT NULL,
    source_id integer NOT NULL,
    received_at bigint NOT NULL,
    changes text NOT NULL
);
CREATE SEQUENCE public.backlog_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.backlog_id_seq OWNED BY public.backlog.id;
CREATE TABLE public.channels (
    id integer NOT NULL,
    project_id integer NOT NULL,
    kind text NOT NULL,
    name text,
    target text NOT NULL,
    encrypted_settings text NOT NULL,
    created_at bigint NOT NULL,
    retry_at bigint
);
CREATE SEQUENCE public.channels_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.channels_id_seq OWNED BY public.channels.id;
CREATE TABLE public.config_histories (
    project_id integer NOT NULL,
    history text NOT NULL,
    resettled_up_to text
);
CREATE TABLE public.deliveries (
    id integer NOT NULL,
    channel_id integer NOT NULL,
    message_id text NOT NULL,
    notification json NOT NULL,
    state text NOT NULL,
    queued_at bigint NOT NULL,
    tries integer NOT NULL,
    reached json NOT NULL,
    finished_at bigint
);
CREATE SEQUENCE public.deliveries_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.deliveries_id_seq OWNED BY public.deliveries.id;
CREATE TABLE public.erasures (
    project_id integer NOT NULL,
    digest text NOT NULL
);
CREATE TABLE public.faults (
    project_id integer NOT NULL,
    name text NOT NULL,
    message text NOT NULL,
    since bigint NOT NULL
);
CREATE TABLE public.history (
    id bigint NOT NULL,
    question_id integer NOT NULL,
    "window" text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    computed_at bigint NOT NULL,
    body text NOT NULL
);
CREATE SEQUENCE public.history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.history_id_seq OWNED BY public.history.id;
CREATE TABLE public.import_repeats (
    id bigint NOT NULL,
    step_id integer NOT NULL,
    import_file bigint,
    of_step integer NOT NULL,
    label_runs json NOT NULL
);
CREATE SEQUENCE public.import_repeats_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.import_repeats_id_seq OWNED BY public.import_repeats.id;
CREATE TABLE public.import_steps (
    id integer NOT NULL,
    import_id integer NOT NULL,
    item_runs json NOT NULL,
    made_at json NOT NULL
);
CREATE SEQUENCE public.import_steps_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.import_steps_id_seq OWNED BY public.import_steps.id;
CREATE TABLE public.imports (
    id integer NOT NULL,
    project_id integer NOT NULL,
    digest text NOT NULL,
    name text NOT NULL,
    total bigint NOT NULL,
    written bigint NOT NULL,
    started_at bigint NOT NULL,
    heartbeat_at bigint NOT NULL,
    finished_at bigint,
    counts json,
    ending text
);
CREATE SEQUENCE public.imports_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.imports_id_seq OWNED BY public.imports.id;
CREATE TABLE public.items (
    id bigint NOT NULL,
    project_id integer NOT NULL,
    name text NOT NULL,
    url text,
    text text
);
CREATE SEQUENCE public.items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.items_id_seq OWNED BY public.items.id;
CREATE TABLE public.labels (
    id bigint NOT NULL,
    question_id integer NOT NULL,
    item_id bigint NOT NULL,
    rater_id integer NOT NULL,
    adjudication boolean NOT NULL,
    spelling_id bigint,
    labeled_at bigint,
    received_at bigint NOT NULL,
    made_at bigint,
    entered_by integer,
    annotation_id bigint,
    withdrawn boolean NOT NULL,
    current boolean NOT NULL,
    import_step integer,
    import_file bigint
);
CREATE SEQUENCE public.labels_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.labels_id_seq OWNED BY public.labels.id;
CREATE TABLE public.leases (
    name text NOT NULL,
    number bigint NOT NULL,
    holder text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.markers (
    id integer NOT NULL,
    project_id integer NOT NULL,
    note text NOT NULL,
    at bigint NOT NULL,
    starts_scoring boolean NOT NULL
);
CREATE SEQUENCE public.markers_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.markers_id_seq OWNED BY public.markers.id;
CREATE TABLE public.overwrites (
    id bigint NOT NULL,
    project_id integer NOT NULL,
    step_id integer NOT NULL,
    subject text NOT NULL,
    before text,
    question_id integer,
    rater_id integer
);
CREATE SEQUENCE public.overwrites_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.overwrites_id_seq OWNED BY public.overwrites.id;
CREATE TABLE public.projects (
    id integer NOT NULL,
    slug text NOT NULL,
    title text,
    overrides json NOT NULL,
    remind_hours integer,
    revision bigint NOT NULL,
    created_at bigint NOT NULL,
    last_label_at bigint,
    stale_since bigint,
    deleted_at bigint,
    label_changes bigint DEFAULT '0'::bigint NOT NULL,
    label_stamps json DEFAULT '{}'::json NOT NULL
);
CREATE SEQUENCE public.projects_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.projects_id_seq OWNED BY public.projects.id;
CREATE TABLE public.questions (
    id integer NOT NULL,
    project_id integer NOT NULL,
    name text NOT NULL,
    declaration json NOT NULL,
    overrides json NOT NULL,
    unsupported text,
    imported_by integer,
    deleted_at bigint
);
CREATE SEQUENCE public.questions_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.questions_id_seq OWNED BY public.questions.id;
CREATE TABLE public.raters (
    id integer NOT NULL,
    project_id integer NOT NULL,
    name text NOT NULL,
    display_name text,
    role text DEFAULT 'human'::text NOT NULL,
    excluded boolean DEFAULT false NOT NULL,
    erased boolean DEFAULT false NOT NULL,
    imported_by integer
);
CREATE SEQUENCE public.raters_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.raters_id_seq OWNED BY public.raters.id;
CREATE TABLE public.receipts (
    project_id integer NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.recomputes (
    project_id integer NOT NULL,
    revision bigint NOT NULL,
    computed_at bigint,
    seconds double precision,
    attempts integer NOT NULL,
    retry_at bigint,
    inputs json DEFAULT '{}'::json NOT NULL,
    publications bigint DEFAULT '0'::bigint NOT NULL,
    version text
);
CREATE TABLE public.results (
    question_id integer NOT NULL,
    "window" text NOT NULL,
    list text NOT NULL,
    "position" integer NOT NULL,
    kind text NOT NULL,
    name text,
    other_name text,
    status text,
    body text NOT NULL
);
CREATE TABLE public.schedule (
    id integer NOT NULL,
    ticked_at bigint NOT NULL,
    tick_seconds double precision NOT NULL,
    housekeeping_at bigint NOT NULL
);
CREATE TABLE public.service_facts (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.sessions (
    id text NOT NULL,
    expires_at bigint NOT NULL,
    encrypted_notice text
);
CREATE TABLE public.sources (
    id integer NOT NULL,
    project_id integer NOT NULL,
    tool text NOT NULL,
    url text,
    remote_id text,
    remote_created_at bigint,
    text_field text,
    token text,
    secret text,
    webhook_id text,
    ingest_token_id integer,
    last_event_at bigint,
    last_reconcile_at bigint,
    last_error text,
    last_error_at bigint,
    failures integer DEFAULT 0 NOT NULL,
    reconcile_due_at bigint,
    full_due_at bigint,
    tasks_read bigint,
    tasks_total bigint
);
CREATE SEQUENCE public.sources_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sources_id_seq OWNED BY public.sources.id;
CREATE TABLE public.spellings (
    id bigint NOT NULL,
    question_id integer NOT NULL,
    digest text NOT NULL,
    value text NOT NULL
);
CREATE SEQUENCE public.spellings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.spellings_id_seq OWNED BY public.spellings.id;
CREATE TABLE public.tasks (
    id bigint NOT NULL,
    project_id integer NOT NULL,
    name text NOT NULL,
    created_at bigint NOT NULL,
    exact boolean NOT NULL,
    received_at bigint NOT NULL,
    deleted_at bigint,
    superseded boolean NOT NULL,
    origin text,
    tool_id text
);
CREATE SEQUENCE public.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tasks_id_seq OWNED BY public.tasks.id;
CREATE TABLE public.tokens (
    id integer NOT NULL,
    project_id integer,
    role text NOT NULL,
    name text,
    digest text NOT NULL,
    created_at bigint NOT NULL,
    revoked_at bigint
);
CREATE SEQUENCE public.tokens_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.tokens_id_seq OWNED BY public.tokens.id;
CREATE TABLE public.tool_questions (
    question_id integer NOT NULL,
    declared json NOT NULL,
    configured_at bigint
);
ALTER TABLE ONLY public.alerts ALTER COLUMN id SET DEFAULT nextval('public.alerts_id_seq'::regclass);
ALTER TABLE ONLY public.annotations ALTER COLUMN id SET DEFAULT nextval('public.annotations_id_seq'::regclass);
ALTER TABLE ONLY public.attempts ALTER COLUMN id SET DEFAULT nextval('public.attempts_id_seq'::regclass);
ALTER TABLE ONLY public.backlog ALTER COLUMN id SET DEFAULT nextval('public.backlog_id_seq'::regclass);
ALTER TABLE ONLY public.channels ALTER COLUMN id SET DEFAULT nextval('public.channels_id_seq'::regclass);
ALTER TABLE ONLY public.deliveries ALTER COLUMN id SET DEFAULT nextval('public.deliveries_id_seq'::regclass);
ALTER TABLE ONLY public.history ALTER COLUMN id SET DEFAULT nextval('public.history_id_seq'::regclass);
ALTER TABLE ONLY public.import_repeats ALTER COLUMN id SET DEFAULT nextval('public.import_repeats_id_seq'::regclass);
ALTER TABLE ONLY public.import_steps ALTER COLUMN id SET DEFAULT nextval('public.import_steps_id_seq'::regclass);
ALTER TABLE ONLY public.imports ALTER COLUMN id SET DEFAULT nextval('public.imports_id_seq'::regclass);
ALTER TABLE ONLY public.items ALTER COLUMN id SET DEFAULT nextval('public.items_id_seq'::regclass);
ALTER TABLE ONLY public.labels ALTER COLUMN id SET DEFAULT nextval('public.labels_id_seq'::regclass);
ALTER TABLE ONLY public.markers ALTER COLUMN id SET DEFAULT nextval('public.markers_id_seq'::regclass);
ALTER TABLE ONLY public.overwrites ALTER COLUMN id SET DEFAULT nextval('public.overwrites_id_seq'::regclass);
ALTER TABLE ONLY public.projects ALTER COLUMN id SET DEFAULT nextval('public.projects_id_seq'::regclass);
ALTER TABLE ONLY public.questions ALTER COLUMN id SET DEFAULT nextval('public.questions_id_seq'::regclass);
ALTER TABLE ONLY public.raters ALTER COLUMN id SET DEFAULT nextval('public.raters_id_seq'::regclass);
ALTER TABLE ONLY public.sources ALTER COLUMN id SET DEFAULT nextval('public.sources_id_seq'::regclass);
ALTER TABLE ONLY public.spellings ALTER COLUMN id SET DEFAULT nextval('public.spellings_id_seq'::regclass);
ALTER TABLE ONLY public.tasks ALTER COLUMN id SET DEFAULT nextval('public.tasks_id_seq'::regclass);
ALTER TABLE ONLY public.tokens ALTER COLUMN id SET DEFAULT nextval('public.tokens_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0010');
INSERT INTO public.alerts VALUES (1, 1, '1c2c228199969a79c51c0060b08d9a90b244aff5b7b73c2e94c765acc915ecc8', '{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.0, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "scope": {"rater_ids": [2, 5], "start": null}, "mended": false, "message": "The alert on ana and ben is closed, which is not a recovery. The settings have changed. ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, which meets the threshold of 0.00.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben"}', 1798884856813128, 1798884856813128, NULL, NULL, NULL, 1798884857109886, 'rescored');
INSERT INTO public.alerts VALUES (2, 1, '1c2c228199969a79c51c0060b08d9a90b244aff5b7b73c2e94c765acc915ecc8', '{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "scope": {"rater_ids": [2, 5], "start": null}, "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben"}', 1798884857301258, 1798884857301258, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.annotations VALUES (1, 4, 'f3d396b4-19f4-4244-99b9-a25002c11338', 1798757266659757, true, 1798884858014700, NULL, false, 1, 45, 7, '[[1798757267982755,[[2,3],[3,5],[4,6],[5,7],[6,8],[7,9]],null,false,false,false,true,false,true,[]]]');
INSERT INTO public.annotations VALUES (2, 4, '37ebdcba-e87f-4f74-b26a-7fadadf37f88', 1798757269304765, true, 1798884858014700, NULL, false, 1, 45, 8, '[[1798757269304765,[[2,4],[3,5],[4,6],[5,7],[6,8],[7,9]],null,false,false,false,true,false,true,[]]]');
INSERT INTO public.annotations VALUES (3, 4, 'e793bdfe-ea20-4432-ab8c-0f1c6aafa6a5', 1798757270640566, true, 1798884858014700, NULL, false, 1, 45, 9, '[[1798757270640566,[],null,false,false,false,false,false,true,[]]]');
INSERT INTO public.annotations VALUES (4, 4, '94a7f976-a320-4aa0-8fa7-842069f76239', 1798757265351127, true, 1798884858014700, NULL, false, 1, 45, 6, '[[1798757265351127,[[2,3]],null,false,false,false,false,false,true,[]]]');
INSERT INTO public.annotations VALUES (5, 4, '4cabb91c-3f5a-4584-a03e-cf485254e805', 1798757265356759, true, 1798884858091101, NULL, false, 2, 46, 7, '[[1798757265356759,[[2,10]],null,false,false,false,true,false,true,[]]]');
INSERT INTO public.annotations VALUES (24, 5, '24', 1798757566160519, true, 1798884859100774, NULL, false, 15, 56, 11, '[[1798757566160565,[[8,25],[9,34],[10,22],[11,23],[12,35],[13,36],[15,37],[16,19]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (7, 5, '2', 1798757205178904, true, 1798884858241882, NULL, false, 3, 47, 11, '[[1798757205178935,[[8,11],[9,21],[10,22],[11,23],[12,15],[13,16],[14,17],[15,24],[16,19]],null,false,false,false,true,false,false,[]],[1798757205508240,[[8,30],[9,21],[10,31],[11,23],[12,15],[13,16],[14,17],[15,24],[16,19]],13,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (10, 5, '5', 1798757205685800, true, 1798884858352413, NULL, false, 4, 48, 12, '[[1798757205685838,[],null,false,false,false,false,false,false,[]]]');
INSERT INTO public.annotations VALUES (11, 5, '6', 1798757205784017, true, 1798884858370770, NULL, false, 4, 48, 10, '[[1798757205784062,[[8,30]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (9, 5, '4', 1798757205597969, true, 1798884858320043, NULL, false, 4, 48, 11, '[[1798757205598005,[],null,false,false,false,false,false,false,[]],[1798757206039585,[[8,30]],11,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (13, 5, '8', 1798757206129571, true, 1798884858436811, NULL, false, 5, 49, 12, '[[1798757206129612,[],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (14, 5, '9', 1798757206204391, true, 1798884858463801, NULL, false, 5, 49, 10, '[[1798757206204419,[[8,32],[17,33]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (15, 5, '10', 1798757206278445, true, 1798884858494811, NULL, false, 5, 49, 11, '[[1798757206278482,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (8, 5, '3', 1798757205273828, true, 1798884858264112, NULL, false, 3, 47, 12, '[[1798757205273868,[[8,25],[9,26],[10,27],[11,28],[12,15],[13,16],[14,17],[15,29],[16,19]],null,false,false,false,true,false,false,[]],[1798757206492134,[[8,25],[9,26],[10,27],[11,28],[12,15],[13,16],[14,17],[15,29],[16,19]],13,true,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (16, 5, '14', 1798757206864718, true, 1798884858621295, NULL, false, 7, 50, 13, '[[1798757206864758,[[8,11]],null,false,true,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (17, 5, '15', 1798757206864833, true, 1798884858621295, NULL, false, 11, 51, 13, '[[1798757206864844,[[8,11]],null,false,true,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (18, 5, '16', 1798757207203481, true, 1798884858666377, NULL, false, 10, 52, 12, '[[1798757207203560,[],null,false,false,false,false,false,false,[]]]');
INSERT INTO public.annotations VALUES (21, 5, '19', 1798757207420133, true, 1798884858728066, NULL, false, 9, 54, 10, '[[1798757207420160,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (22, 5, '20', 1798757207481845, true, 1798884858744016, NULL, false, 9, 54, 11, '[[1798757207481874,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (23, 5, '21', 1798757207559537, true, 1798884858772152, NULL, false, 6, 55, 12, '[[1798757207559572,[[8,30]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (12, 5, '7', 1798757205871633, true, 1798884858389937, 1798884858789174, false, 4, 48, 10, '[[1798757205871674,[[8,25]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (19, 5, '17', 1798757207293673, true, 1798884858688279, 1798884858806115, false, 8, 53, 10, '[[1798757207293718,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (20, 5, '18', 1798757207362196, true, 1798884858711518, 1798884858806115, false, 8, 53, 11, '[[1798757207362225,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (6, 5, '1', 1798757205092363, true, 1798884858221742, NULL, false, 3, 47, 10, '[[1798757205092391,[[8,11],[9,12],[10,13],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],null,false,false,false,true,false,false,[]],[1798757205390514,[[8,25],[9,21],[10,22],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],10,false,false,false,true,false,false,[]],[1798757206373363,[[8,25],[9,21],[10,22],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],13,true,false,false,true,false,false,[]],[1798757209218735,[[8,11]],10,false,false,false,true,false,false,[]]]');
INSERT INTO public.annotations VALUES (25, 5, '1000', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (26, 5, '1001', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (27, 5, '1002', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (28, 5, '1003', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (29, 5, '1004', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (30, 5, '1005', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (31, 5, '1006', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (32, 5, '1007', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (33, 5, '1008', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (34, 5, '1009', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (35, 5, '1010', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (36, 5, '1011', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (37, 5, '1012', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (38, 5, '1013', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (39, 5, '1014', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (40, 5, '1015', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (41, 5, '1016', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (42, 5, '1017', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (43, 5, '1018', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (44, 5, '1019', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (45, 5, '1020', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (46, 5, '1021', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (47, 5, '1022', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (48, 5, '1023', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (49, 5, '1024', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (50, 5, '1025', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (51, 5, '1026', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (52, 5, '1027', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (53, 5, '1028', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (54, 5, '1029', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (55, 5, '1030', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (56, 5, '1031', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (57, 5, '1032', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (58, 5, '1033', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (59, 5, '1034', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (60, 5, '1035', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (61, 5, '1036', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (62, 5, '1037', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (63, 5, '1038', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (64, 5, '1039', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (65, 5, '1040', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (66, 5, '1041', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (67, 5, '1042', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (68, 5, '1043', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (69, 5, '1044', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (70, 5, '1045', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (71, 5, '1046', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (72, 5, '1047', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (73, 5, '1048', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.annotations VALUES (74, 5, '1049', 1798884859133030, false, 1798884859133030, 1798884859133030, false, NULL, NULL, NULL, '[]');
INSERT INTO public.attempts VALUES (1, 1, 1798884857005952, 1798884857064855, 'delivered', 200, 'Answered 200 OK.');
INSERT INTO public.attempts VALUES (2, 2, 1798884857250731, 1798884857283346, 'temporary', 500, 'Answered 500 Internal Server Error.');
INSERT INTO public.backlog VALUES (1, 2, 1798884859133030, '{"deletions":[{"kind":"annotation","name":"1050"}]}');
INSERT INTO public.channels VALUES (1, 1, 'webhook', NULL, 'http://127.0.0.1:45089', 'gAAAAABrOM34eL7UsJkaIkNzTe9Ik4EDRRRWo0LnWMnWKWvFLdfks8apT5NgUleTLxBAYqJdZ0eQ_VQvmztyO1eR8QXN5B2Hx9bvzwVMOZzuc1dCSaORvjLaCJg9NNqmP6MlGg8UvYPq8oNCqdSwqtTgKeOsQFhwYgE4u7J7Yb-PWEhu2InqK_hD3pBX6nz7eMUdjY8dP2qpTnxOs4RperS6wrs1uigpPv6KqoKFUXjiDQ505schowPwdRhGN-M5-EmG2-NiVsXL', 1798884856467502, 1798884861512035);
INSERT INTO public.config_histories VALUES (4, '{"configs":{},"inferred":{},"first_used":{"sentiment":1798757265356759,"topics":1798757267982755,"stars":1798757267982755,"order":1798757267982755,"entities":1798757267982755,"note":1798757267982755},"earliest":[1798757265356759,1798757266659757,1798757269304765],"renames":{},"latest_export":{},"deleted":[],"returned_at":{},"rules":{"blanks":{},"renames":{}}}', NULL);
INSERT INTO public.config_histories VALUES (5, '{"configs":{"label-studio:1":[[1798757204841243,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]],[1798757210012030,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]]],"label-studio:2":[[1798757345553068,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]],[1798757484137037,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]]]},"inferred":{},"first_used":{"sentiment":1798757205092391,"topics":1798757205092391,"stars":1798757205092391,"count":1798757205092391,"category":1798757205092391,"entities":1798757205092391,"certainty":1798757205092391,"boxes":1798757205092391,"note":1798757205092391,"no_such_control":1798757206204419},"earliest":[1798757205092363,1798757205178904,1798757205273828,1798757205597969,1798757205784017,1798757205871633,1798757206129571,1798757206204391,1798757206278445,1798757206864718,1798757206864833],"renames":{},"latest_export":{},"deleted":[],"returned_at":{},"rules":{"blanks":{"label-studio:2":{"9":[[0,9223372036854775808]]},"label-studio:1":{"9":[[0,9223372036854775808]]}},"renames":{}}}', NULL);
INSERT INTO public.deliveries VALUES (1, 1, 'msg_71518175472f4b71985b7a180c2058e2', '{"type": "alert.firing", "timestamp": "2027-01-02T10:14:16.813128Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 1, "url": "http://127.0.0.1:44769/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "firing", "started_at": "2027-01-02T10:14:16.813128Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": null, "resolution": null}]}}', 'delivered', 1798884856813128, 1, '[]', 1798884857064855);
INSERT INTO public.deliveries VALUES (2, 1, 'msg_f5723232ab1744b4b53994b4b46afcb7', '{"type": "alert.resolved", "timestamp": "2027-01-02T10:14:17.109886Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.0, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "The alert on ana and ben is closed, which is not a recovery. The settings have changed. ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, which meets the threshold of 0.00.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 1, "url": "http://127.0.0.1:44769/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "resolved", "started_at": "2027-01-02T10:14:16.813128Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": "2027-01-02T10:14:17.109886Z", "resolution": "rescored"}]}}', 'pending', 1798884857109886, 1, '[]', NULL);
INSERT INTO public.deliveries VALUES (3, 1, 'msg_11598cbc99cc4e369fa5342057eb2917', '{"type": "alert.firing", "timestamp": "2027-01-02T10:14:17.301258Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 2, "url": "http://127.0.0.1:44769/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "firing", "started_at": "2027-01-02T10:14:17.301258Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": null, "resolution": null}]}}', 'pending', 1798884857301258, 0, '[]', NULL);
INSERT INTO public.erasures VALUES (1, '64fdb76707d6360b49b214bf1a54429f2a19b5be1c8c2ac3cc2f287edeb90ab6');
INSERT INTO public.faults VALUES (5, 'label-studio webhook', 'Label Studio''s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the project''s Settings > Webhooks.', 1798884859143418);
INSERT INTO public.history VALUES (1, 1, 'all', 'project', '', 1798884856813128, '{"computed_at":"2027-01-02T10:14:16.813128Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (7, 1, 'recent', 'project', '', 1798884856813128, '{"computed_at":"2027-01-02T10:14:16.813128Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (25, 1, 'all', 'project', '', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (26, 1, 'all', 'category', 'a', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (27, 1, 'all', 'category', 'b', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (28, 1, 'all', 'rater', 'ana', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (29, 1, 'all', 'rater', 'ben', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (30, 1, 'all', 'model', 'judge', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":2,"scale":"nominal","weights":"none","score":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (31, 1, 'recent', 'project', '', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (32, 1, 'recent', 'category', 'a', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (33, 1, 'recent', 'category', 'b', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (34, 1, 'recent', 'rater', 'ana', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (35, 1, 'recent', 'rater', 'ben', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO public.history VALUES (36, 1, 'recent', 'model', 'judge', 1798884857301258, '{"computed_at":"2027-01-02T10:14:17.301258Z","status":"insufficient","n_labels":2,"scale":"nominal","weights":"none","score":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight"},"markers":[]}');
INSERT INTO public.import_repeats VALUES (1, 4, -3128842861113195300, 2, '[[6, 6]]');
INSERT INTO public.import_steps VALUES (1, 1, '[]', '[]');
INSERT INTO public.import_steps VALUES (2, 1, '[[2, 2]]', '[]');
INSERT INTO public.import_steps VALUES (3, 2, '[]', '[]');
INSERT INTO public.import_steps VALUES (4, 2, '[[2, 2]]', '[]');
INSERT INTO public.imports VALUES (1, 1, '0fe60e579139e24a469d80c4931aa7e91cfa27c9e8f6e02c8828b36d40553390', 'a.csv', 1, 1, 1798884856617781, 1798884856640692, 1798884856658712, '{"new": 1}', NULL);
INSERT INTO public.imports VALUES (2, 1, '3c05134ba3eace2d4485d085df1e9336ab559782a874840406829c41f8105f19', 'b.csv', 1, 1, 1798884856701587, 1798884856719260, 1798884856740132, '{"unchanged": 1}', NULL);
INSERT INTO public.imports VALUES (3, 4, 'source 1', 'Argilla dataset 72cc7d5f-11e5-4e59-91fe-f5643a19b232', 2, 2, 1798884858007604, 1798884858123517, 1798884858124038, NULL, NULL);
INSERT INTO public.items VALUES (1, 1, 'i0', NULL, NULL);
INSERT INTO public.items VALUES (2, 1, 'i1', NULL, 'It arrived on Tuesday.');
INSERT INTO public.items VALUES (3, 1, 'i2', NULL, NULL);
INSERT INTO public.items VALUES (4, 1, 'i3', NULL, NULL);
INSERT INTO public.items VALUES (5, 1, 'i4', NULL, NULL);
INSERT INTO public.items VALUES (6, 1, 'i5', NULL, NULL);
INSERT INTO public.items VALUES (7, 1, 'i6', NULL, NULL);
INSERT INTO public.items VALUES (8, 1, 'i7', NULL, NULL);
INSERT INTO public.items VALUES (9, 1, 'i8', NULL, NULL);
INSERT INTO public.items VALUES (10, 1, 'i9', NULL, NULL);
INSERT INTO public.items VALUES (11, 1, 'i10', NULL, NULL);
INSERT INTO public.items VALUES (12, 1, 'i11', NULL, NULL);
INSERT INTO public.items VALUES (13, 1, 'i12', NULL, NULL);
INSERT INTO public.items VALUES (14, 1, 'i13', NULL, NULL);
INSERT INTO public.items VALUES (15, 1, 'i14', NULL, NULL);
INSERT INTO public.items VALUES (16, 1, 'i15', NULL, NULL);
INSERT INTO public.items VALUES (17, 1, 'i16', NULL, NULL);
INSERT INTO public.items VALUES (18, 1, 'i17', NULL, NULL);
INSERT INTO public.items VALUES (19, 1, 'i18', NULL, NULL);
INSERT INTO public.items VALUES (20, 1, 'i19', NULL, NULL);
INSERT INTO public.items VALUES (21, 1, 'i20', NULL, NULL);
INSERT INTO public.items VALUES (22, 1, 'i21', NULL, NULL);
INSERT INTO public.items VALUES (23, 1, 'i22', NULL, NULL);
INSERT INTO public.items VALUES (24, 1, 'i23', NULL, NULL);
INSERT INTO public.items VALUES (25, 1, 'i24', NULL, NULL);
INSERT INTO public.items VALUES (26, 1, 'i25', NULL, NULL);
INSERT INTO public.items VALUES (27, 1, 'i26', NULL, NULL);
INSERT INTO public.items VALUES (28, 1, 'i27', NULL, NULL);
INSERT INTO public.items VALUES (29, 1, 'i28', NULL, NULL);
INSERT INTO public.items VALUES (30, 1, 'i29', NULL, NULL);
INSERT INTO public.items VALUES (31, 1, 'i30', NULL, NULL);
INSERT INTO public.items VALUES (32, 1, 'i31', NULL, NULL);
INSERT INTO public.items VALUES (33, 1, 'i32', NULL, NULL);
INSERT INTO public.items VALUES (34, 1, 'i33', NULL, NULL);
INSERT INTO public.items VALUES (35, 1, 'i34', NULL, NULL);
INSERT INTO public.items VALUES (36, 1, 'i35', NULL, NULL);
INSERT INTO public.items VALUES (37, 1, 'i36', NULL, NULL);
INSERT INTO public.items VALUES (38, 1, 'i37', NULL, NULL);
INSERT INTO public.items VALUES (39, 1, 'i38', NULL, NULL);
INSERT INTO public.items VALUES (40, 1, 'i39', NULL, NULL);
INSERT INTO public.items VALUES (41, 1, 'i40', NULL, NULL);
INSERT INTO public.items VALUES (42, 1, 'i41', NULL, NULL);
INSERT INTO public.items VALUES (43, 1, 'i42', NULL, NULL);
INSERT INTO public.items VALUES (44, 1, 'i43', NULL, NULL);
INSERT INTO public.items VALUES (45, 4, 'review-1', 'http://127.0.0.1:38547/dataset/72cc7d5f-11e5-4e59-91fe-f5643a19b232/annotation-mode', NULL);
INSERT INTO public.items VALUES (46, 4, 'review-2', 'http://127.0.0.1:38547/dataset/72cc7d5f-11e5-4e59-91fe-f5643a19b232/annotation-mode', NULL);
INSERT INTO public.items VALUES (47, 5, '1', NULL, NULL);
INSERT INTO public.items VALUES (48, 5, '2', NULL, NULL);
INSERT INTO public.items VALUES (49, 5, '3', NULL, NULL);
INSERT INTO public.items VALUES (50, 5, '5', NULL, NULL);
INSERT INTO public.items VALUES (51, 5, '9', NULL, NULL);
INSERT INTO public.items VALUES (52, 5, '8', NULL, NULL);
INSERT INTO public.items VALUES (53, 5, '6', NULL, NULL);
INSERT INTO public.items VALUES (54, 5, '7', NULL, NULL);
INSERT INTO public.items VALUES (55, 5, '4', NULL, NULL);
INSERT INTO public.items VALUES (56, 5, '5209', NULL, NULL);
INSERT INTO public.labels VALUES (2, 1, 1, 3, false, 2, NULL, 1798884856488793, 1798884856488793, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.labels VALUES (4, 1, 1, 3, false, NULL, NULL, 1798884856504984, 1798884856488793, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.labels VALUES (5, 1, 1, 1, false, 2, NULL, 1798884856545500, 1798884856545500, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (6, 1, 2, 1, false, 1, NULL, 1798884856637844, NULL, NULL, NULL, false, true, 2, -8791153168332762230);
INSERT INTO public.labels VALUES (1, 1, 1, 2, false, 1, NULL, 1798884856488793, 1798884856488793, NULL, NULL, false, false, NULL, NULL);
INSERT INTO public.labels VALUES (7, 1, 1, 2, false, 2, NULL, 1798884856786658, 1798884856488793, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (8, 1, 1, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (9, 1, 2, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (10, 1, 2, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (11, 1, 3, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (12, 1, 3, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (13, 1, 4, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (14, 1, 4, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (15, 1, 5, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (16, 1, 5, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (17, 1, 6, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (18, 1, 6, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (19, 1, 7, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (20, 1, 7, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (21, 1, 8, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (22, 1, 8, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (23, 1, 9, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (24, 1, 9, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (25, 1, 10, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (26, 1, 10, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (27, 1, 11, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (28, 1, 11, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (29, 1, 12, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (30, 1, 12, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (31, 1, 13, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (32, 1, 13, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (33, 1, 14, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (34, 1, 14, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (35, 1, 15, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (36, 1, 15, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (37, 1, 16, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (38, 1, 16, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (39, 1, 17, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (40, 1, 17, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (41, 1, 18, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (42, 1, 18, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (43, 1, 19, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (44, 1, 19, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (45, 1, 20, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (46, 1, 20, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (47, 1, 21, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (48, 1, 21, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (49, 1, 22, 2, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (50, 1, 22, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (51, 1, 23, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (52, 1, 23, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (53, 1, 24, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (54, 1, 24, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (55, 1, 25, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (56, 1, 25, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (57, 1, 26, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (58, 1, 26, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (59, 1, 27, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (60, 1, 27, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (61, 1, 28, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (62, 1, 28, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (63, 1, 29, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (64, 1, 29, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (65, 1, 30, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (66, 1, 30, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (67, 1, 31, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (68, 1, 31, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (69, 1, 32, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (70, 1, 32, 5, false, 2, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (71, 1, 33, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (72, 1, 33, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (73, 1, 34, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (74, 1, 34, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (75, 1, 35, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (76, 1, 35, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (77, 1, 36, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (78, 1, 36, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (79, 1, 37, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (80, 1, 37, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (81, 1, 38, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (82, 1, 38, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (83, 1, 39, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (84, 1, 39, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (85, 1, 40, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (86, 1, 40, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (87, 1, 41, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (88, 1, 41, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (89, 1, 42, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (90, 1, 42, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (91, 1, 43, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (92, 1, 43, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (93, 1, 44, 2, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (94, 1, 44, 5, false, 1, NULL, 1798884856786658, 1798884856786658, NULL, NULL, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (95, 2, 45, 7, false, 3, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (96, 3, 45, 7, false, 5, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (97, 4, 45, 7, false, 6, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (98, 5, 45, 7, false, 7, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (99, 6, 45, 7, false, 8, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (100, 7, 45, 7, false, 9, 1798757267982755, 1798884858014700, 1798757266659757, NULL, 1, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (101, 2, 45, 8, false, 4, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (102, 3, 45, 8, false, 5, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (103, 4, 45, 8, false, 6, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (104, 5, 45, 8, false, 7, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (105, 6, 45, 8, false, 8, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (106, 7, 45, 8, false, 9, 1798757269304765, 1798884858014700, 1798757269304765, NULL, 2, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (107, 2, 45, 6, false, 3, 1798757265351127, 1798884858014700, 1798757265351127, NULL, 4, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (108, 2, 46, 7, false, 10, 1798757265356759, 1798884858091101, 1798757265356759, NULL, 5, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (118, 8, 47, 11, false, 11, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (119, 9, 47, 11, false, 21, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (120, 10, 47, 11, false, 22, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (121, 11, 47, 11, false, 23, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (122, 12, 47, 11, false, 15, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (123, 13, 47, 11, false, 16, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (124, 14, 47, 11, false, 17, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (125, 15, 47, 11, false, 24, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (126, 16, 47, 11, false, 19, 1798757205178935, 1798884858241882, 1798757205178904, NULL, 7, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (127, 8, 47, 12, false, 25, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (128, 9, 47, 12, false, 26, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (129, 10, 47, 12, false, 27, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (130, 11, 47, 12, false, 28, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (131, 12, 47, 12, false, 15, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (132, 13, 47, 12, false, 16, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (133, 14, 47, 12, false, 17, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (134, 15, 47, 12, false, 29, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (135, 16, 47, 12, false, 19, 1798757205273868, 1798884858264112, 1798757205273828, NULL, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (109, 8, 47, 10, false, 11, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (110, 9, 47, 10, false, 12, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (111, 10, 47, 10, false, 13, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (139, 8, 47, 11, false, 30, 1798757205508240, 1798884858300755, 1798757205178904, 13, 7, false, false, NULL, NULL);
INSERT INTO public.labels VALUES (140, 10, 47, 11, false, 31, 1798757205508240, 1798884858300755, 1798757205178904, 13, 7, false, false, NULL, NULL);
INSERT INTO public.labels VALUES (145, 8, 48, 11, false, 30, 1798757206039585, 1798884858414242, 1798757205597969, NULL, 9, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (146, 9, 48, 11, false, 20, 1798757206039585, 1798884858414242, 1798757205597969, NULL, 9, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (147, 9, 49, 12, false, 20, 1798757206129612, 1798884858436811, 1798757206129571, NULL, 13, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (148, 8, 49, 10, false, 32, 1798757206204419, 1798884858463801, 1798757206204391, NULL, 14, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (149, 17, 49, 10, false, 33, 1798757206204419, 1798884858463801, 1798757206204391, NULL, 14, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (150, 9, 49, 10, false, 20, 1798757206204419, 1798884858463801, 1798757206204391, NULL, 14, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (151, 8, 49, 11, false, 11, 1798757206278482, 1798884858494811, 1798757206278445, NULL, 15, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (136, 8, 47, 10, false, 25, 1798757205390514, 1798884858284690, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (137, 9, 47, 10, false, 21, 1798757205390514, 1798884858284690, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (138, 10, 47, 10, false, 22, 1798757205390514, 1798884858284690, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (112, 11, 47, 10, false, 14, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (152, 9, 49, 11, false, 20, 1798757206278482, 1798884858494811, 1798757206278445, NULL, 15, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (153, 8, 47, 14, false, 25, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (154, 9, 47, 14, false, 21, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (155, 10, 47, 14, false, 22, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (156, 11, 47, 14, false, 14, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (157, 12, 47, 14, false, 15, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (158, 13, 47, 14, false, 16, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (159, 14, 47, 14, false, 17, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (160, 15, 47, 14, false, 18, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (161, 16, 47, 14, false, 19, 1798757206373363, 1798884858514614, 1798757205092363, 10, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (162, 8, 47, 14, false, 25, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (163, 9, 47, 14, false, 26, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (164, 10, 47, 14, false, 27, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (165, 11, 47, 14, false, 28, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (166, 12, 47, 14, false, 15, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (167, 13, 47, 14, false, 16, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (168, 14, 47, 14, false, 17, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (169, 15, 47, 14, false, 29, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (170, 16, 47, 14, false, 19, 1798757206492134, 1798884858553090, 1798757205273828, 12, 8, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (179, 8, 55, 12, false, 30, 1798757207559572, 1798884858772152, 1798757207559537, NULL, 23, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (180, 9, 55, 12, false, 20, 1798757207559572, 1798884858772152, 1798757207559537, NULL, 23, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (143, 8, 48, 10, false, 25, 1798757205871674, 1798884858389937, 1798757205784017, NULL, 12, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (144, 9, 48, 10, false, 20, 1798757205871674, 1798884858389937, 1798757205784017, NULL, 12, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (141, 8, 48, 10, false, 30, 1798757205784062, 1798884858370770, 1798757205784017, NULL, 11, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (142, 9, 48, 10, false, 20, 1798757205784062, 1798884858370770, 1798757205784017, NULL, 11, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (171, 8, 53, 10, false, 11, 1798757207293718, 1798884858688279, 1798757207293673, NULL, 19, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (172, 9, 53, 10, false, 20, 1798757207293718, 1798884858688279, 1798757207293673, NULL, 19, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (173, 8, 53, 11, false, 11, 1798757207362225, 1798884858711518, 1798757207362196, NULL, 20, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (174, 9, 53, 11, false, 20, 1798757207362225, 1798884858711518, 1798757207362196, NULL, 20, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (113, 12, 47, 10, false, 15, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (114, 13, 47, 10, false, 16, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (115, 14, 47, 10, false, 17, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (116, 15, 47, 10, false, 18, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (117, 16, 47, 10, false, 19, 1798757205092391, 1798884858221742, 1798757205092363, NULL, 6, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (181, 8, 47, 10, false, 11, 1798757209218735, 1798884858830770, 1798757205092363, NULL, 6, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (182, 9, 47, 10, false, 20, 1798757209218735, 1798884858830770, 1798757205092363, NULL, 6, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (175, 8, 54, 10, false, 11, 1798757207420160, 1798884858728066, 1798757207420133, NULL, 21, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (176, 9, 54, 10, false, 20, 1798757207420160, 1798884858728066, 1798757207420133, NULL, 21, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (177, 8, 54, 11, false, 11, 1798757207481874, 1798884858744016, 1798757207481845, NULL, 22, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (178, 9, 54, 11, false, 20, 1798757207481874, 1798884858744016, 1798757207481845, NULL, 22, true, false, NULL, NULL);
INSERT INTO public.labels VALUES (183, 8, 56, 11, false, 25, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (184, 9, 56, 11, false, 34, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (185, 10, 56, 11, false, 22, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (186, 11, 56, 11, false, 23, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (187, 12, 56, 11, false, 35, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (188, 13, 56, 11, false, 36, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (189, 15, 56, 11, false, 37, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.labels VALUES (190, 16, 56, 11, false, 19, 1798757566160565, 1798884859100774, 1798757566160519, NULL, 24, false, true, NULL, NULL);
INSERT INTO public.markers VALUES (1, 1, 'guideline v2', 1798884856768972, false);
INSERT INTO public.overwrites VALUES (1, 1, 4, 'text i1', 'null', NULL, NULL);
INSERT INTO public.projects VALUES (5, 'studio', NULL, '{}', NULL, 42, 1798884858138818, 1798884859100774, 1798884858172041, NULL, 23, '{"8": "OBo-3Olp3fM", "9": "OBo-3Olp3fM", "10": "OBo-3Olp3fM", "11": "OBo-3Olp3fM", "12": "OBo-3Olp3fM", "13": "OBo-3Olp3fM", "14": "IL7QfuTaJ0Y", "15": "OBo-3Olp3fM", "16": "OBo-3Olp3fM", "17": "R2NlfFkP7io"}');
INSERT INTO public.projects VALUES (1, 'reviews', 'Reviews ✓', '{"threshold": 0.7, "alert_on": "low"}', NULL, 18, 1798884856255391, 1798884856786658, 1798884857291953, NULL, 5, '{"1": "5dJaLn86yas"}');
INSERT INTO public.projects VALUES (4, 'argilla', 'product-reviews', '{}', NULL, 17, 1798884857439153, 1798884858091101, 1798884857443322, NULL, 2, '{"2": "CvXtD9U4ZWs", "3": "O1CP-ucKyZk", "4": "O1CP-ucKyZk", "5": "O1CP-ucKyZk", "6": "O1CP-ucKyZk", "7": "O1CP-ucKyZk"}');
INSERT INTO public.questions VALUES (1, 1, 'label', '{"scale": "nominal", "categories": ["a", "b"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (2, 4, 'sentiment', '{"scale": "nominal", "categories": ["positive", "neutral", "negative"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (3, 4, 'topics', '{"scale": "multilabel", "categories": ["price", "delivery", "quality"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (4, 4, 'stars', '{"scale": "ordinal", "categories": [1, 2, 3, 4, 5]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (5, 4, 'order', '{}', '{}', 'rankings are not scored', NULL, NULL);
INSERT INTO public.questions VALUES (6, 4, 'entities', '{}', '{}', 'spans are not scored', NULL, NULL);
INSERT INTO public.questions VALUES (7, 4, 'note', '{}', '{}', 'free text is not scored', NULL, NULL);
INSERT INTO public.questions VALUES (8, 5, 'sentiment', '{"scale": "nominal", "categories": ["Positive", "Neutral", "Negative"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (9, 5, 'topics', '{"scale": "multilabel", "categories": ["Price", "Delivery", "quality"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (10, 5, 'stars', '{"scale": "ordinal", "categories": [1, 2, 3, 4, 5]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (11, 5, 'count', '{"scale": "interval"}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (12, 5, 'category', '{"scale": "multilabel", "categories": ["Home", "Home>Kitchen", "Home>Garden", "Office"]}', '{}', NULL, NULL, NULL);
INSERT INTO public.questions VALUES (13, 5, 'entities', '{}', '{}', 'spans, boxes and other regions are not scored', NULL, NULL);
INSERT INTO public.questions VALUES (14, 5, 'certainty', '{}', '{}', 'answers per region are not scored', NULL, NULL);
INSERT INTO public.questions VALUES (15, 5, 'boxes', '{}', '{}', 'spans, boxes and other regions are not scored', NULL, NULL);
INSERT INTO public.questions VALUES (16, 5, 'note', '{}', '{}', 'free text is not scored', NULL, NULL);
INSERT INTO public.questions VALUES (17, 5, 'no_such_control', '{}', '{}', 'the control is not in the labeling config', NULL, NULL);
INSERT INTO public.raters VALUES (1, 1, 'judge', NULL, 'model', false, false, NULL);
INSERT INTO public.raters VALUES (2, 1, 'ana', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (3, 1, 'cy', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (5, 1, 'ben', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (6, 4, 'model:model-v1', NULL, 'model', false, false, NULL);
INSERT INTO public.raters VALUES (9, 4, '1876d0f8-b425-4a37-9777-ea85c8cce79a', 'cleo', 'human', false, false, NULL);
INSERT INTO public.raters VALUES (7, 4, 'a8e850e8-2f53-4322-8937-5be8c7fefa00', 'ada', 'human', false, false, NULL);
INSERT INTO public.raters VALUES (8, 4, 'abe137d9-2279-4610-97dc-bb45094f5994', 'ben', 'human', false, false, NULL);
INSERT INTO public.raters VALUES (10, 5, '2', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (11, 5, '3', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (12, 5, '4', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (13, 5, '1', NULL, 'human', false, false, NULL);
INSERT INTO public.raters VALUES (14, 5, 'ground truth', NULL, 'gold', false, false, NULL);
INSERT INTO public.receipts VALUES (1, 'first', '7e4f82076e7666aa5e5766fdb7b75c24233b7947dfa7d12fab56f0ab832ef2ca', 1798884856545500);
INSERT INTO public.recomputes VALUES (1, 18, 1798884857301258, 0.084939, 0, NULL, '{}', 3, '0.2.0');
INSERT INTO public.recomputes VALUES (4, 0, NULL, NULL, 0, NULL, '{}', 0, NULL);
INSERT INTO public.recomputes VALUES (5, 0, NULL, NULL, 0, NULL, '{}', 0, NULL);
INSERT INTO public.results VALUES (1, 'all', 'confusions', 1073741823, 'project', NULL, NULL, NULL, '{"a":"a","b":"b","n_items":20,"alpha_if_merged":null}');
INSERT INTO public.results VALUES (1, 'all', 'markers', 1073741823, 'project', NULL, NULL, NULL, '{"id":1,"note":"guideline v2","at":"2027-01-02T10:14:16.768972Z","starts_scoring":false,"before":{"start":null,"end":"2027-01-02T10:14:16.768972Z","n_items":0,"cohen_kappa":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"},"fleiss_kappa":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"},"krippendorff_alpha":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"}},"after":{"start":"2027-01-02T10:14:16.768972Z","end":null,"n_items":43,"cohen_kappa":{"value":0.069264069264,"se":0.152142619308,"low":-0.2219239932050704,"high":0.34873558740796884,"band":"slight","reason":null},"fleiss_kappa":{"value":0.069264069264,"se":0.153943186353,"low":-0.22500872923585286,"high":0.3518203234387513,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.080086580087,"se":0.153943186353,"low":-0.21504496111991084,"high":0.3617840915546933,"band":"slight","reason":null}}}');
INSERT INTO public.results VALUES (1, 'recent', 'confusions', 1073741823, 'project', NULL, NULL, NULL, '{"a":"a","b":"b","n_items":20,"alpha_if_merged":null}');
INSERT INTO public.results VALUES (1, 'all', 'scores', 1073741823, 'project', NULL, NULL, 'confirmed', '{"observed_agreement":0.545454545455,"expected_agreement":0.5,"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight","reason":null},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight","reason":null},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"status":"confirmed","threshold":0.7,"reason":null,"question":"label","window":"all","scale":"nominal","weights":"none","n_labels":88,"n_items":44,"n_single_items":0,"n_raters":2,"n_unscored":0,"unscored":[],"n_adjudications":0,"n_corrections":0,"pabak":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) on 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","notes":[],"computed_at":null,"stale":false,"overdue":false,"reason_code":null}');
INSERT INTO public.results VALUES (1, 'all', 'pairs', 1073741823, 'pair', 'ana', 'ben', 'confirmed', '["ana","ben","confirmed",0.7,null,44,0.545454545455,0.5,0.090909090909,0.150131422517,-0.19857910960951375,0.3652457762761805,null,0.090909090909,0.151867103561,-0.20156239314291557,0.3682290598095823,null,0.101239669421,0.151867103561,-0.19201378203180453,0.37777767092069336,null,0.090909090909,0.151867103561,-0.20156239314291557,0.3682290598095823,null,"cohen_kappa"]');
INSERT INTO public.results VALUES (1, 'all', 'categories', 715827882, 'category', 'a', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"a","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"b"}');
INSERT INTO public.results VALUES (1, 'all', 'categories', 1431655764, 'category', 'b', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"b","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"a"}');
INSERT INTO public.results VALUES (1, 'all', 'raters', 536870911, 'human', 'ana', NULL, 'low', '{"status":"low","threshold":0.7,"reason":null,"rater":"ana","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO public.results VALUES (1, 'all', 'raters', 1073741822, 'human', 'ben', NULL, 'low', '{"status":"low","threshold":0.7,"reason":null,"rater":"ben","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO public.results VALUES (1, 'all', 'raters', 1610612733, 'model', 'judge', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"Judging takes 20 shared items, and there are 2.","rater":"judge","display_name":null,"role":"model","excluded":false,"n_labels":2,"n_items":2,"kappa":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"others":null,"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"this rater''s labels are not part of the project''s alpha"},"overuses":[],"underuses":[],"most_often":{"picks":"b","others_pick":"a","n_items":1},"gold":null,"like_for_like":{"n_items":2,"model":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"human":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"difference":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"message":"Whether it is as good as a rater cannot be told: that takes items that two humans have labelled."}}');
INSERT INTO public.results VALUES (1, 'recent', 'scores', 1073741823, 'project', NULL, NULL, 'confirmed', '{"observed_agreement":0.545454545455,"expected_agreement":0.5,"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight","reason":null},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight","reason":null},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"status":"confirmed","threshold":0.7,"reason":null,"question":"label","window":"recent","scale":"nominal","weights":"none","n_labels":88,"n_items":44,"n_single_items":0,"n_raters":2,"n_unscored":0,"unscored":[],"n_adjudications":0,"n_corrections":0,"pabak":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) over the last 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","notes":[],"computed_at":null,"stale":false,"overdue":false,"reason_code":null}');
INSERT INTO public.results VALUES (1, 'recent', 'categories', 715827882, 'category', 'a', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"a","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"b"}');
INSERT INTO public.results VALUES (1, 'recent', 'categories', 1431655764, 'category', 'b', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"b","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"a"}');
INSERT INTO public.results VALUES (1, 'recent', 'raters', 536870911, 'human', 'ana', NULL, 'low', '{"status":"low","threshold":0.7,"reason":null,"rater":"ana","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO public.results VALUES (1, 'recent', 'raters', 1073741822, 'human', 'ben', NULL, 'low', '{"status":"low","threshold":0.7,"reason":null,"rater":"ben","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO public.results VALUES (1, 'recent', 'raters', 1610612733, 'model', 'judge', NULL, 'insufficient', '{"status":"insufficient","threshold":0.7,"reason":"Judging takes 20 shared items, and there are 2.","rater":"judge","display_name":null,"role":"model","excluded":false,"n_labels":2,"n_items":2,"kappa":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"others":null,"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"this rater''s labels are not part of the project''s alpha"},"overuses":[],"underuses":[],"most_often":{"picks":"b","others_pick":"a","n_items":1},"gold":null,"like_for_like":{"n_items":2,"model":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"human":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"difference":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"message":"Whether it is as good as a rater cannot be told: that takes items that two humans have labelled."}}');
INSERT INTO public.results VALUES (1, 'all', 'flags', 429496729, 'project', NULL, NULL, 'confirmed', '{"kind":"project","subject":[],"question":"label","window":"all","against_gold":false,"status":"confirmed","score":0.101239669421,"low":-0.19201378203180447,"high":0.3777776709206933,"threshold":0.7,"n_items":44,"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) on 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO public.results VALUES (1, 'all', 'flags', 858993458, 'pair', 'ana', 'ben', 'confirmed', '{"kind":"pair","subject":["ana","ben"],"question":"label","window":"all","against_gold":false,"status":"confirmed","score":0.090909090909,"low":-0.19857910960951375,"high":0.3652457762761805,"threshold":0.7,"n_items":44,"message":"ana and ben agree at kappa 0.09 (-0.20 to 0.37) on 44 shared items, below the threshold of 0.70. Read the items on which they differ, and see how each agrees with the others before you blame either.","alert_id":2,"suppressed_by":null,"why_no_alert":null}');
INSERT INTO public.results VALUES (1, 'all', 'flags', 1288490187, 'rater', 'ana', NULL, 'low', '{"kind":"rater","subject":["ana"],"question":"label","window":"all","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ana agrees with the others at kappa 0.09 (-0.20 to 0.37) on 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ana picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO public.results VALUES (1, 'all', 'flags', 1717986916, 'rater', 'ben', NULL, 'low', '{"kind":"rater","subject":["ben"],"question":"label","window":"all","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ben agrees with the others at kappa 0.09 (-0.20 to 0.37) on 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ben picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO public.results VALUES (1, 'recent', 'flags', 536870911, 'project', NULL, NULL, 'confirmed', '{"kind":"project","subject":[],"question":"label","window":"recent","against_gold":false,"status":"confirmed","score":0.101239669421,"low":-0.19201378203180447,"high":0.3777776709206933,"threshold":0.7,"n_items":44,"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) over the last 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO public.results VALUES (1, 'recent', 'flags', 1073741822, 'rater', 'ana', NULL, 'low', '{"kind":"rater","subject":["ana"],"question":"label","window":"recent","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ana agrees with the others at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ana picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":null,"suppressed_by":null,"why_no_alert":null}');
INSERT INTO public.results VALUES (1, 'recent', 'flags', 1610612733, 'rater', 'ben', NULL, 'low', '{"kind":"rater","subject":["ben"],"question":"label","window":"recent","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ben agrees with the others at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ben picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":null,"suppressed_by":null,"why_no_alert":null}');
INSERT INTO public.schedule VALUES (1, 1798884856223154, 5, 1798884856223154);
INSERT INTO public.service_facts VALUES ('served_on', 'http://127.0.0.1:44769');
INSERT INTO public.sessions VALUES ('RR3K0IDP9vUI5K77Ehe1sQ', 1798971256221190, NULL);
INSERT INTO public.sources VALUES (1, 4, 'argilla', 'http://127.0.0.1:38547', '72cc7d5f-11e5-4e59-91fe-f5643a19b232', 1798757263909124, NULL, 'gAAAAABrOM35SCoacXM2XkE5Y0JXzbvCzYUEQwj4zykGMjGHeIZvFi29nB_ZBQ4yFKGm6QKss6n2ab2lzEJL7h0o82ajO1tmeteq2zwMqMSopcnOhLZj3xk=', 'gAAAAABrOM35rGpDwhLZZLTPxwkPtJdYmZrATlkkbFrPS4-cJDRZhihiupk7S7PfhY2uGU8rQWAdAbMztLwoiNUTGpWTXwJzyai5ac89PmYHnZZs-amrny6xbdnl7at18pvMdZKfQRZm0eoB50dps31zQeUhPgr8b_WVa9RD5WFIF659yjHZZ19B-20DI5bvpMpLcxP8hn-3', '1', NULL, 1798884857892132, 1798884857920740, NULL, NULL, 0, 1798884888128592, 1798884862285632, 2, 2);
INSERT INTO public.sources VALUES (2, 5, 'label-studio', NULL, '1', 1798757204841196, NULL, NULL, NULL, NULL, NULL, 1798884859143418, NULL, 'Label Studio''s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the project''s Settings > Webhooks.', 1798884859143418, 0, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (1, 1, '2e85c584523161d45710ece8d438385f', '"b"');
INSERT INTO public.spellings VALUES (2, 1, 'dbea35bc7f21752194bf49390c6f6a35', '"a"');
INSERT INTO public.spellings VALUES (3, 2, '742b16a5b8a1021c18bb36f1765be37e', '"positive"');
INSERT INTO public.spellings VALUES (4, 2, 'd606e551799e558e98e37ba53fad37e6', '"neutral"');
INSERT INTO public.spellings VALUES (5, 3, 'b143bb94004caa2414a62b91c5f6dfe3', '["delivery","price"]');
INSERT INTO public.spellings VALUES (6, 4, 'c33cedce35493fc82dfad8ee5206e23e', '4');
INSERT INTO public.spellings VALUES (7, 5, '70ef2ff60da36143ce9a12d60f1cbb2b', '[{"rank":1,"value":"b"},{"rank":2,"value":"a"},{"rank":2,"value":"c"}]');
INSERT INTO public.spellings VALUES (8, 6, 'faf505abd3503aa1faa4eb5e692294d5', '[{"end":10,"label":"product","start":4}]');
INSERT INTO public.spellings VALUES (9, 7, '04603412708cf31b9c1c932ca5747554', '"Short and clear."');
INSERT INTO public.spellings VALUES (10, 2, '48789fd25d29d469e770e543f3919eda', '"negative"');
INSERT INTO public.spellings VALUES (11, 8, '399184dea9220311749de4df48ba9cd5', '"Positive"');
INSERT INTO public.spellings VALUES (12, 9, '9b4fdf27e2842d7be2b00a4b513ff1a7', '["Delivery","Price"]');
INSERT INTO public.spellings VALUES (13, 10, '6152bc863269f1d04b4d21185d6bb25e', '5');
INSERT INTO public.spellings VALUES (14, 11, '4129e2a8044a57ce7635fd6023661cd6', '2');
INSERT INTO public.spellings VALUES (15, 12, '3c42575f91bf96a439d9f7d5b5908c00', '["Home>Kitchen","Office"]');
INSERT INTO public.spellings VALUES (16, 13, 'ad4689743f5c47ea3289090ebc31fedb', '[{"end":10,"labels":["Product"],"start":4,"text":"kettle"}]');
INSERT INTO public.spellings VALUES (17, 14, '006df268e74e5f54d6055269c77ac403', '[{"choices":["Sure"],"end":10,"start":4,"text":"kettle"}]');
INSERT INTO public.spellings VALUES (18, 15, '3b993ae658955f0c113cb51b81bbf8bc', '[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":10,"y":20}]');
INSERT INTO public.spellings VALUES (19, 16, '04603412708cf31b9c1c932ca5747554', '"Short and clear."');
INSERT INTO public.spellings VALUES (20, 9, '7ebb3c7c2a87b1a2f8a7ed729ecb040d', '[]');
INSERT INTO public.spellings VALUES (21, 9, 'ccd6937d1fa276d1a7af580ac9a1476e', '["Delivery"]');
INSERT INTO public.spellings VALUES (22, 10, 'c33cedce35493fc82dfad8ee5206e23e', '4');
INSERT INTO public.spellings VALUES (23, 11, '54df5d629eb135e5f1b50141370ccf3e', '2.5');
INSERT INTO public.spellings VALUES (24, 15, '369ffd0f0b28abd616949127181fa8f5', '[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":12,"y":20}]');
INSERT INTO public.spellings VALUES (25, 8, '8801de710d19a7040fc7b210e83a3c7d', '"Neutral"');
INSERT INTO public.spellings VALUES (26, 9, '5cfa972c7128400e3b1167c5c0f0773b', '["quality"]');
INSERT INTO public.spellings VALUES (27, 10, 'c3585b60b755fb13e6e65a16d20f1230', '3');
INSERT INTO public.spellings VALUES (28, 11, 'cea3878a334b240469d159ff840b6434', '1');
INSERT INTO public.spellings VALUES (29, 15, 'cbf4761a98be19f7cb45de11e9906f3e', '[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":40,"y":20}]');
INSERT INTO public.spellings VALUES (30, 8, '0a35e6c5a9ae0def3538af2cdfa08292', '"Negative"');
INSERT INTO public.spellings VALUES (31, 10, '4129e2a8044a57ce7635fd6023661cd6', '2');
INSERT INTO public.spellings VALUES (32, 8, '62a2d39acaa724672c6797b9e0daa6b4', '"Mixed"');
INSERT INTO public.spellings VALUES (33, 17, 'ee8b79dab5015bd04784f08f5b0bb660', '"x"');
INSERT INTO public.spellings VALUES (34, 9, '9d3e1f8be89bea2be347583f4abe47a5', '["Price","quality"]');
INSERT INTO public.spellings VALUES (35, 12, '3c01395d20a8249286569bdc4f93f096', '["Home>Kitchen"]');
INSERT INTO public.spellings VALUES (36, 13, '7aacffb45a8ce9086fcd385f7b00a15e', '[{"end":12,"labels":["Product"],"start":6,"text":"kettle"}]');
INSERT INTO public.spellings VALUES (37, 15, '87c9b2acbb06f838735150c0eeb44a9d', '[{"height":28.486646884273,"rectanglelabels":["Item"],"rotation":0,"width":14.836795252225519,"x":4.945598417408506,"y":9.643916913946589}]');
INSERT INTO public.tasks VALUES (1, 4, 'review-1', 1798757265346091, true, 1798884858014700, NULL, false, 'argilla:72cc7d5f-11e5-4e59-91fe-f5643a19b232', 'f1dab6e4-d14a-4419-8801-e815e44cf37f');
INSERT INTO public.tasks VALUES (2, 4, 'review-2', 1798757265346105, true, 1798884858091101, NULL, false, 'argilla:72cc7d5f-11e5-4e59-91fe-f5643a19b232', 'abd10500-7380-450f-9bdd-72032f31ca08');
INSERT INTO public.tasks VALUES (3, 5, '1', 1798757204988872, true, 1798884858156251, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (4, 5, '2', 1798757204988967, true, 1798884858156251, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (5, 5, '3', 1798757204989015, true, 1798884858156251, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (6, 5, '4', 1798757204989063, true, 1798884858156251, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (8, 5, '6', 1798757204989157, true, 1798884858156251, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (11, 5, '9', 1798757206675625, true, 1798884858581074, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (12, 5, '10', 1798757206976144, true, 1798884858646521, NULL, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (9, 5, '7', 1798757204989195, true, 1798884858156251, 1798884858856051, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (7, 5, '5', 1798757204989111, true, 1798884858156251, 1798884858878821, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (10, 5, '8', 1798757204989225, true, 1798884858156251, 1798884858878821, false, 'label-studio:1', NULL);
INSERT INTO public.tasks VALUES (13, 5, '5205', 1798757390350710, true, 1798884859055724, 1798884859082768, false, 'label-studio:2', NULL);
INSERT INTO public.tasks VALUES (14, 5, '5205', 1798757391044858, true, 1798884859091877, NULL, false, 'label-studio:2', NULL);
INSERT INTO public.tasks VALUES (15, 5, '5209', 1798757543716341, true, 1798884859100774, NULL, false, 'label-studio:2', NULL);
INSERT INTO public.tokens VALUES (1, 1, 'read', NULL, 'b4b6ab2d6e06228a83b0e2ed30a7b54ef48ab60d4c4274bd50b03d190d644da6', 1798884859153953, NULL);
INSERT INTO public.tokens VALUES (2, 1, 'ingest', NULL, '8ae90842eb39c3fa3577596d0c11002ba74e966e014496eb43616aa92181645a', 1798884859158834, 1798884859162526);
INSERT INTO public.tool_questions VALUES (2, '{"scale": "nominal", "categories": ["positive", "neutral", "negative"], "unsupported": null}', 1798757263978349);
INSERT INTO public.tool_questions VALUES (3, '{"scale": "multilabel", "categories": ["price", "delivery", "quality"], "unsupported": null}', 1798757263997451);
INSERT INTO public.tool_questions VALUES (4, '{"scale": "ordinal", "categories": [1, 2, 3, 4, 5], "unsupported": null}', 1798757264016252);
INSERT INTO public.tool_questions VALUES (5, '{"scale": null, "categories": null, "unsupported": "rankings are not scored"}', 1798757264032795);
INSERT INTO public.tool_questions VALUES (6, '{"scale": null, "categories": null, "unsupported": "spans are not scored"}', 1798757264298795);
INSERT INTO public.tool_questions VALUES (7, '{"scale": null, "categories": null, "unsupported": "free text is not scored"}', 1798757264315574);
INSERT INTO public.tool_questions VALUES (17, '{"scale": null, "categories": null, "unsupported": "the control is not in the labeling config"}', NULL);
INSERT INTO public.tool_questions VALUES (8, '{"scale": "nominal", "categories": ["Positive", "Neutral", "Negative"], "unsupported": null}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (9, '{"scale": "multilabel", "categories": ["Price", "Delivery", "quality"], "unsupported": null}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (10, '{"scale": "ordinal", "categories": [1, 2, 3, 4, 5], "unsupported": null}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (11, '{"scale": "interval", "categories": null, "unsupported": null}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (12, '{"scale": "multilabel", "categories": ["Home", "Home>Kitchen", "Home>Garden", "Office"], "unsupported": null}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (13, '{"scale": null, "categories": null, "unsupported": "spans, boxes and other regions are not scored"}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (14, '{"scale": null, "categories": null, "unsupported": "answers per region are not scored"}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (15, '{"scale": null, "categories": null, "unsupported": "spans, boxes and other regions are not scored"}', 1798757484137037);
INSERT INTO public.tool_questions VALUES (16, '{"scale": null, "categories": null, "unsupported": "free text is not scored"}', 1798757484137037);
SELECT pg_catalog.setval('public.alerts_id_seq', 2, true);
SELECT pg_catalog.setval('public.annotations_id_seq', 74, true);
SELECT pg_catalog.setval('public.attempts_id_seq', 2, true);
SELECT pg_catalog.setval('public.backlog_id_seq', 1, true);
SELECT pg_catalog.setval('public.channels_id_seq', 1, true);
SELECT pg_catalog.setval('public.deliveries_id_seq', 3, true);
SELECT pg_catalog.setval('public.history_id_seq', 36, true);
SELECT pg_catalog.setval('public.import_repeats_id_seq', 1, true);
SELECT pg_catalog.setval('public.import_steps_id_seq', 4, true);
SELECT pg_catalog.setval('public.imports_id_seq', 3, true);
SELECT pg_catalog.setval('public.items_id_seq', 56, true);
SELECT pg_catalog.setval('public.labels_id_seq', 190, true);
SELECT pg_catalog.setval('public.markers_id_seq', 1, true);
SELECT pg_catalog.setval('public.overwrites_id_seq', 1, true);
SELECT pg_catalog.setval('public.projects_id_seq', 5, true);
SELECT pg_catalog.setval('public.questions_id_seq', 17, true);
SELECT pg_catalog.setval('public.raters_id_seq', 14, true);
SELECT pg_catalog.setval('public.sources_id_seq', 4, true);
SELECT pg_catalog.setval('public.spellings_id_seq', 37, true);
SELECT pg_catalog.setval('public.tasks_id_seq', 15, true);
SELECT pg_catalog.setval('public.tokens_id_seq', 2, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.annotations
    ADD CONSTRAINT annotations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backlog
    ADD CONSTRAINT backlog_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.config_histories
    ADD CONSTRAINT config_histories_pkey PRIMARY KEY (project_id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (project_id, digest);
ALTER TABLE ONLY public.faults
    ADD CONSTRAINT faults_pkey PRIMARY KEY (project_id, name);
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.import_repeats
    ADD CONSTRAINT import_repeats_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.import_steps
    ADD CONSTRAINT import_steps_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY public.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (name, number);
ALTER TABLE ONLY public.markers
    ADD CONSTRAINT markers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.overwrites
    ADD CONSTRAINT overwrites_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.projects
    ADD CONSTRAINT projects_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY public.raters
    ADD CONSTRAINT raters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.raters
    ADD CONSTRAINT raters_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (project_id, key);
ALTER TABLE ONLY public.recomputes
    ADD CONSTRAINT recomputes_pkey PRIMARY KEY (project_id);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (question_id, "window", list, "position");
ALTER TABLE ONLY public.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.service_facts
    ADD CONSTRAINT service_facts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_project_id_tool_key UNIQUE (project_id, tool);
ALTER TABLE ONLY public.spellings
    ADD CONSTRAINT spellings_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.spellings
    ADD CONSTRAINT spellings_question_id_digest_key UNIQUE (question_id, digest);
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tool_questions
    ADD CONSTRAINT tool_questions_pkey PRIMARY KEY (question_id);
CREATE UNIQUE INDEX alerts_open_key ON public.alerts USING btree (project_id, key) WHERE (resolved_at IS NULL);
CREATE INDEX alerts_project_id_id_idx ON public.alerts USING btree (project_id, id);
CREATE INDEX alerts_remind_at_idx ON public.alerts USING btree (remind_at);
CREATE INDEX annotations_item_id_idx ON public.annotations USING btree (item_id);
CREATE INDEX annotations_project_id_name_idx ON public.annotations USING btree (project_id, name);
CREATE INDEX attempts_delivery_id_id_idx ON public.attempts USING btree (delivery_id, id);
CREATE INDEX backlog_source_id_idx ON public.backlog USING btree (source_id);
CREATE INDEX channels_project_id_idx ON public.channels USING btree (project_id);
CREATE INDEX deliveries_channel_id_id_idx ON public.deliveries USING btree (channel_id, id);
CREATE INDEX deliveries_state_channel_id_id_idx ON public.deliveries USING btree (state, channel_id, id);
CREATE INDEX history_question_id_kind_computed_at_idx ON public.history USING btree (question_id, kind, computed_at);
CREATE INDEX history_question_id_window_kind_name_computed_at_idx ON public.history USING btree (question_id, "window", kind, name, computed_at);
CREATE INDEX import_repeats_of_step_idx ON public.import_repeats USING btree (of_step);
CREATE INDEX import_repeats_step_id_idx ON public.import_repeats USING btree (step_id);
CREATE INDEX import_steps_import_id_idx ON public.import_steps USING btree (import_id);
CREATE INDEX imports_project_id_digest_idx ON public.imports USING btree (project_id, digest);
CREATE INDEX labels_corrections_idx ON public.labels USING btree (question_id) WHERE (entered_by IS NOT NULL);
CREATE UNIQUE INDEX labels_current_key ON public.labels USING btree (question_id, item_id, rater_id, adjudication) WHERE current;
CREATE INDEX labels_item_id_rater_id_idx ON public.labels USING btree (item_id, rater_id);
CREATE INDEX labels_question_id_current_adjudication_idx ON public.labels USING btree (question_id, current, adjudication);
CREATE INDEX markers_project_id_idx ON public.markers USING btree (project_id);
CREATE INDEX overwrites_project_id_subject_idx ON public.overwrites USING btree (project_id, subject);
CREATE INDEX overwrites_question_id_idx ON public.overwrites USING btree (question_id) WHERE (question_id IS NOT NULL);
CREATE INDEX overwrites_rater_id_idx ON public.overwrites USING btree (rater_id) WHERE (rater_id IS NOT NULL);
CREATE INDEX overwrites_step_id_idx ON public.overwrites USING btree (step_id);
CREATE INDEX raters_erased_idx ON public.raters USING btree (id) WHERE erased;
CREATE INDEX tasks_project_id_name_idx ON public.tasks USING btree (project_id, name);
ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.annotations
    ADD CONSTRAINT annotations_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_delivery_id_fkey FOREIGN KEY (delivery_id) REFERENCES public.deliveries(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.backlog
    ADD CONSTRAINT backlog_source_id_fkey FOREIGN KEY (source_id) REFERENCES public.sources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.channels
    ADD CONSTRAINT channels_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.config_histories
    ADD CONSTRAINT config_histories_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_channel_id_fkey FOREIGN KEY (channel_id) REFERENCES public.channels(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.faults
    ADD CONSTRAINT faults_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.history
    ADD CONSTRAINT history_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.import_repeats
    ADD CONSTRAINT import_repeats_step_id_fkey FOREIGN KEY (step_id) REFERENCES public.import_steps(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.import_steps
    ADD CONSTRAINT import_steps_import_id_fkey FOREIGN KEY (import_id) REFERENCES public.imports(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.imports
    ADD CONSTRAINT imports_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT items_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.markers
    ADD CONSTRAINT markers_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.overwrites
    ADD CONSTRAINT overwrites_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.overwrites
    ADD CONSTRAINT overwrites_rater_id_fkey FOREIGN KEY (rater_id) REFERENCES public.raters(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.overwrites
    ADD CONSTRAINT overwrites_step_id_fkey FOREIGN KEY (step_id) REFERENCES public.import_steps(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.questions
    ADD CONSTRAINT questions_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.raters
    ADD CONSTRAINT raters_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.recomputes
    ADD CONSTRAINT recomputes_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.spellings
    ADD CONSTRAINT spellings_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tasks
    ADD CONSTRAINT tasks_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_project_id_fkey FOREIGN KEY (project_id) REFERENCES public.projects(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.tool_questions
    ADD CONSTRAINT tool_questions_question_id_fkey FOREIGN KEY (question_id) REFERENCES public.questions(id) ON DELETE CASCADE;
