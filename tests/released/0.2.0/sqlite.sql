BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0010');
CREATE TABLE alerts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	finding JSON NOT NULL, 
	started_at BIGINT NOT NULL, 
	notified_at BIGINT, 
	acknowledged_at BIGINT, 
	silenced_until BIGINT, 
	remind_at BIGINT, 
	resolved_at BIGINT, 
	resolution TEXT, 
	CONSTRAINT alerts_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "alerts" VALUES(1,1,'1c2c228199969a79c51c0060b08d9a90b244aff5b7b73c2e94c765acc915ecc8','{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.0, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "scope": {"rater_ids": [2, 5], "start": null}, "mended": false, "message": "The alert on ana and ben is closed, which is not a recovery. The settings have changed. ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, which meets the threshold of 0.00.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben"}',1798884852963289,1798884852963289,NULL,NULL,NULL,1798884853292219,'rescored');
INSERT INTO "alerts" VALUES(2,1,'1c2c228199969a79c51c0060b08d9a90b244aff5b7b73c2e94c765acc915ecc8','{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "scope": {"rater_ids": [2, 5], "start": null}, "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben"}',1798884853479595,1798884853479595,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE annotations (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	exact BOOLEAN NOT NULL, 
	received_at BIGINT NOT NULL, 
	deleted_at BIGINT, 
	superseded BOOLEAN NOT NULL, 
	task_id BIGINT, 
	item_id BIGINT, 
	rater_id INTEGER, 
	snapshots TEXT NOT NULL, 
	CONSTRAINT annotations_pkey PRIMARY KEY (id), 
	CONSTRAINT annotations_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "annotations" VALUES(1,4,'f3d396b4-19f4-4244-99b9-a25002c11338',1798757266659757,1,1798884853823642,NULL,0,1,45,7,'[[1798757267982755,[[2,3],[3,5],[4,6],[5,7],[6,8],[7,9]],null,false,false,false,true,false,true,[]]]');
INSERT INTO "annotations" VALUES(2,4,'37ebdcba-e87f-4f74-b26a-7fadadf37f88',1798757269304765,1,1798884853823642,NULL,0,1,45,8,'[[1798757269304765,[[2,4],[3,5],[4,6],[5,7],[6,8],[7,9]],null,false,false,false,true,false,true,[]]]');
INSERT INTO "annotations" VALUES(3,4,'e793bdfe-ea20-4432-ab8c-0f1c6aafa6a5',1798757270640566,1,1798884853823642,NULL,0,1,45,9,'[[1798757270640566,[],null,false,false,false,false,false,true,[]]]');
INSERT INTO "annotations" VALUES(4,4,'94a7f976-a320-4aa0-8fa7-842069f76239',1798757265351127,1,1798884853823642,NULL,0,1,45,6,'[[1798757265351127,[[2,3]],null,false,false,false,false,false,true,[]]]');
INSERT INTO "annotations" VALUES(5,4,'4cabb91c-3f5a-4584-a03e-cf485254e805',1798757265356759,1,1798884853975781,NULL,0,2,46,7,'[[1798757265356759,[[2,10]],null,false,false,false,true,false,true,[]]]');
INSERT INTO "annotations" VALUES(6,5,'1',1798757205092363,1,1798884854086569,NULL,0,3,47,10,'[[1798757205092391,[[8,11],[9,12],[10,13],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],null,false,false,false,true,false,false,[]],[1798757205390514,[[8,25],[9,21],[10,22],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],10,false,false,false,true,false,false,[]],[1798757206373363,[[8,25],[9,21],[10,22],[11,14],[12,15],[13,16],[14,17],[15,18],[16,19]],13,true,false,false,true,false,false,[]],[1798757209218735,[[8,11]],10,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(7,5,'2',1798757205178904,1,1798884854097107,NULL,0,3,47,11,'[[1798757205178935,[[8,11],[9,21],[10,22],[11,23],[12,15],[13,16],[14,17],[15,24],[16,19]],null,false,false,false,true,false,false,[]],[1798757205508240,[[8,30],[9,21],[10,31],[11,23],[12,15],[13,16],[14,17],[15,24],[16,19]],13,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(8,5,'3',1798757205273828,1,1798884854113185,NULL,0,3,47,12,'[[1798757205273868,[[8,25],[9,26],[10,27],[11,28],[12,15],[13,16],[14,17],[15,29],[16,19]],null,false,false,false,true,false,false,[]],[1798757206492134,[[8,25],[9,26],[10,27],[11,28],[12,15],[13,16],[14,17],[15,29],[16,19]],13,true,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(9,5,'4',1798757205597969,1,1798884854167001,NULL,0,4,48,11,'[[1798757205598005,[],null,false,false,false,false,false,false,[]],[1798757206039585,[[8,30]],11,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(10,5,'5',1798757205685800,1,1798884854176447,NULL,0,4,48,12,'[[1798757205685838,[],null,false,false,false,false,false,false,[]]]');
INSERT INTO "annotations" VALUES(11,5,'6',1798757205784017,1,1798884854192604,NULL,0,4,48,10,'[[1798757205784062,[[8,30]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(12,5,'7',1798757205871633,1,1798884854204968,1798884854403375,0,4,48,10,'[[1798757205871674,[[8,25]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(13,5,'8',1798757206129571,1,1798884854230467,NULL,0,5,49,12,'[[1798757206129612,[],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(14,5,'9',1798757206204391,1,1798884854240640,NULL,0,5,49,10,'[[1798757206204419,[[8,32],[17,33]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(15,5,'10',1798757206278445,1,1798884854258191,NULL,0,5,49,11,'[[1798757206278482,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(16,5,'14',1798757206864718,1,1798884854332932,NULL,0,7,50,13,'[[1798757206864758,[[8,11]],null,false,true,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(17,5,'15',1798757206864833,1,1798884854332932,NULL,0,11,51,13,'[[1798757206864844,[[8,11]],null,false,true,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(18,5,'16',1798757207203481,1,1798884854353011,NULL,0,10,52,12,'[[1798757207203560,[],null,false,false,false,false,false,false,[]]]');
INSERT INTO "annotations" VALUES(19,5,'17',1798757207293673,1,1798884854364996,1798884854408708,0,8,53,10,'[[1798757207293718,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(20,5,'18',1798757207362196,1,1798884854372372,1798884854408708,0,8,53,11,'[[1798757207362225,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(21,5,'19',1798757207420133,1,1798884854382652,NULL,0,9,54,10,'[[1798757207420160,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(22,5,'20',1798757207481845,1,1798884854392497,NULL,0,9,54,11,'[[1798757207481874,[[8,11]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(23,5,'21',1798757207559537,1,1798884854398450,NULL,0,6,55,12,'[[1798757207559572,[[8,30]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(24,5,'24',1798757566160519,1,1798884854557541,NULL,0,15,56,11,'[[1798757566160565,[[8,25],[9,34],[10,22],[11,23],[12,35],[13,36],[15,37],[16,19]],null,false,false,false,true,false,false,[]]]');
INSERT INTO "annotations" VALUES(25,5,'1000',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(26,5,'1001',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(27,5,'1002',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(28,5,'1003',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(29,5,'1004',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(30,5,'1005',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(31,5,'1006',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(32,5,'1007',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(33,5,'1008',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(34,5,'1009',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(35,5,'1010',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(36,5,'1011',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(37,5,'1012',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(38,5,'1013',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(39,5,'1014',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(40,5,'1015',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(41,5,'1016',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(42,5,'1017',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(43,5,'1018',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(44,5,'1019',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(45,5,'1020',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(46,5,'1021',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(47,5,'1022',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(48,5,'1023',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(49,5,'1024',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(50,5,'1025',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(51,5,'1026',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(52,5,'1027',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(53,5,'1028',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(54,5,'1029',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(55,5,'1030',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(56,5,'1031',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(57,5,'1032',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(58,5,'1033',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(59,5,'1034',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(60,5,'1035',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(61,5,'1036',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(62,5,'1037',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(63,5,'1038',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(64,5,'1039',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(65,5,'1040',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(66,5,'1041',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(67,5,'1042',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(68,5,'1043',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(69,5,'1044',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(70,5,'1045',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(71,5,'1046',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(72,5,'1047',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(73,5,'1048',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
INSERT INTO "annotations" VALUES(74,5,'1049',1798884854574635,0,1798884854574635,1798884854574635,0,NULL,NULL,NULL,'[]');
CREATE TABLE attempts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	delivery_id INTEGER NOT NULL, 
	started_at BIGINT NOT NULL, 
	finished_at BIGINT, 
	result TEXT NOT NULL, 
	status INTEGER, 
	detail TEXT NOT NULL, 
	CONSTRAINT attempts_delivery_id_fkey FOREIGN KEY(delivery_id) REFERENCES deliveries (id) ON DELETE CASCADE
);
INSERT INTO "attempts" VALUES(1,1,1798884853192179,1798884853266547,'delivered',200,'Answered 200 OK.');
INSERT INTO "attempts" VALUES(2,2,1798884853405059,1798884853457122,'temporary',500,'Answered 500 Internal Server Error.');
CREATE TABLE backlog (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	received_at BIGINT NOT NULL, 
	changes TEXT NOT NULL, 
	CONSTRAINT backlog_pkey PRIMARY KEY (id), 
	CONSTRAINT backlog_source_id_fkey FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
INSERT INTO "backlog" VALUES(1,2,1798884854574635,'{"deletions":[{"kind":"annotation","name":"1050"}]}');
CREATE TABLE channels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT, 
	target TEXT NOT NULL, 
	encrypted_settings TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	retry_at BIGINT, 
	CONSTRAINT channels_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "channels" VALUES(1,1,'webhook',NULL,'http://127.0.0.1:41669','gAAAAABrOM30L3AOgT1RckXSoOHY9W1HZZE3cAUQZWIornYRcbu7MR9_MWzu6sPFlPy8TBxHFPDWXNKbfR2-y2mAtI7eer-_r1MeDcelkCPsQ9ZGeAOhYuFtHL5gAXoV2eVU4ZkUEIgvSOiAP7QnZieuRfq9b-lW60U2TIK5ZddyBq7UJ4H7tuNGF1Aj4olbvtj6y-NWzaU5Rfwn6EBfI3w9_opuinTcYSulnetEnyuvnOQ47j-ZniSMVj4aW1XwEj35us4e3Ufj',1798884852793419,1798884857893283);
CREATE TABLE config_histories (
	project_id INTEGER NOT NULL, 
	history TEXT NOT NULL, 
	resettled_up_to TEXT, 
	CONSTRAINT config_histories_pkey PRIMARY KEY (project_id), 
	CONSTRAINT config_histories_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "config_histories" VALUES(4,'{"configs":{},"inferred":{},"first_used":{"sentiment":1798757265356759,"topics":1798757267982755,"stars":1798757267982755,"order":1798757267982755,"entities":1798757267982755,"note":1798757267982755},"earliest":[1798757265356759,1798757266659757,1798757269304765],"renames":{},"latest_export":{},"deleted":[],"returned_at":{},"rules":{"blanks":{},"renames":{}}}',NULL);
INSERT INTO "config_histories" VALUES(5,'{"configs":{"label-studio:1":[[1798757204841243,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]],[1798757210012030,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]]],"label-studio:2":[[1798757345553068,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]],[1798757484137037,["topics"],false,["boxes","category","certainty","count","entities","note","sentiment","stars"]]]},"inferred":{},"first_used":{"sentiment":1798757205092391,"topics":1798757205092391,"stars":1798757205092391,"count":1798757205092391,"category":1798757205092391,"entities":1798757205092391,"certainty":1798757205092391,"boxes":1798757205092391,"note":1798757205092391,"no_such_control":1798757206204419},"earliest":[1798757205092363,1798757205178904,1798757205273828,1798757205597969,1798757205784017,1798757205871633,1798757206129571,1798757206204391,1798757206278445,1798757206864718,1798757206864833],"renames":{},"latest_export":{},"deleted":[],"returned_at":{},"rules":{"blanks":{"label-studio:2":{"9":[[0,9223372036854775808]]},"label-studio:1":{"9":[[0,9223372036854775808]]}},"renames":{}}}',NULL);
CREATE TABLE deliveries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	channel_id INTEGER NOT NULL, 
	message_id TEXT NOT NULL, 
	notification JSON NOT NULL, 
	state TEXT NOT NULL, 
	queued_at BIGINT NOT NULL, 
	tries INTEGER NOT NULL, 
	reached JSON NOT NULL, 
	finished_at BIGINT, 
	CONSTRAINT deliveries_channel_id_fkey FOREIGN KEY(channel_id) REFERENCES channels (id) ON DELETE CASCADE
);
INSERT INTO "deliveries" VALUES(1,1,'msg_7241e15f8bf648dda815eee34a05f818','{"type": "alert.firing", "timestamp": "2027-01-02T10:14:12.963289Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 1, "url": "http://127.0.0.1:46759/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "firing", "started_at": "2027-01-02T10:14:12.963289Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": null, "resolution": null}]}}','delivered',1798884852963289,1,'[]',1798884853266547);
INSERT INTO "deliveries" VALUES(2,1,'msg_6b036144fa0646adb226f123a0d92d23','{"type": "alert.resolved", "timestamp": "2027-01-02T10:14:13.292219Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.0, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "The alert on ana and ben is closed, which is not a recovery. The settings have changed. ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, which meets the threshold of 0.00.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 1, "url": "http://127.0.0.1:46759/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "resolved", "started_at": "2027-01-02T10:14:12.963289Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": "2027-01-02T10:14:13.292219Z", "resolution": "rescored"}]}}','pending',1798884853292219,1,'[]',NULL);
INSERT INTO "deliveries" VALUES(3,1,'msg_4174a5cfd75348aea0cba9866b3fa55f','{"type": "alert.firing", "timestamp": "2027-01-02T10:14:13.479595Z", "data": {"project": "reviews", "alerts": [{"kind": "pair", "subject": ["ana", "ben"], "question": "label", "window": "recent", "against_gold": false, "status": "confirmed", "score": 0.090909090909, "low": -0.19857910960951375, "high": 0.3652457762761805, "threshold": 0.7, "n_items": 44, "n_labels": 88, "settings": "42a6089544f234d9", "mended": false, "message": "ana and ben agree at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items, below the threshold of 0.70. Most often ana picks \"a\" where ben picks \"b\" on 10 items, and ana picks \"b\" where ben picks \"a\" on 10 items. Go through those items with both: the scores cannot say who is right.", "worst_raters": [], "group": [], "left_out": [], "confusions": [], "path": "/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "id": 2, "url": "http://127.0.0.1:46759/projects/reviews/items?question=label&window=recent&a=ana&b=ben", "state": "firing", "started_at": "2027-01-02T10:14:13.479595Z", "acknowledged_at": null, "silenced_until": null, "resolved_at": null, "resolution": null}]}}','pending',1798884853479595,0,'[]',NULL);
CREATE TABLE erasures (
	project_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	CONSTRAINT erasures_pkey PRIMARY KEY (project_id, digest), 
	CONSTRAINT erasures_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "erasures" VALUES(1,'64fdb76707d6360b49b214bf1a54429f2a19b5be1c8c2ac3cc2f287edeb90ab6');
CREATE TABLE faults (
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	message TEXT NOT NULL, 
	since BIGINT NOT NULL, 
	CONSTRAINT faults_pkey PRIMARY KEY (project_id, name), 
	CONSTRAINT faults_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "faults" VALUES(5,'label-studio webhook','Label Studio''s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the project''s Settings > Webhooks.',1798884854581733);
CREATE TABLE history (
	id INTEGER NOT NULL, 
	question_id INTEGER NOT NULL, 
	window TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	computed_at BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT history_pkey PRIMARY KEY (id), 
	CONSTRAINT history_question_id_fkey FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
INSERT INTO "history" VALUES(1,1,'all','project','',1798884852963289,'{"computed_at":"2027-01-02T10:14:12.963289Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(7,1,'recent','project','',1798884852963289,'{"computed_at":"2027-01-02T10:14:12.963289Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(8,1,'all','project','',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(9,1,'all','category','a',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(10,1,'all','category','b',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(11,1,'all','rater','ana',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(12,1,'all','rater','ben',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(13,1,'all','model','judge',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":2,"scale":"nominal","weights":"none","score":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(14,1,'recent','project','',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"confirmed","n_labels":88,"scale":"nominal","weights":"none","score":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight"},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight"},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(15,1,'recent','category','a',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(16,1,'recent','category','b',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(17,1,'recent','rater','ana',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(18,1,'recent','rater','ben',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"low","n_labels":44,"scale":"nominal","weights":"none","score":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight"},"markers":[]}');
INSERT INTO "history" VALUES(19,1,'recent','model','judge',1798884853479595,'{"computed_at":"2027-01-02T10:14:13.479595Z","status":"insufficient","n_labels":2,"scale":"nominal","weights":"none","score":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight"},"markers":[]}');
CREATE TABLE import_repeats (
	id INTEGER NOT NULL, 
	step_id INTEGER NOT NULL, 
	import_file BIGINT, 
	of_step INTEGER NOT NULL, 
	label_runs JSON NOT NULL, 
	CONSTRAINT import_repeats_pkey PRIMARY KEY (id), 
	CONSTRAINT import_repeats_step_id_fkey FOREIGN KEY(step_id) REFERENCES import_steps (id) ON DELETE CASCADE
);
INSERT INTO "import_repeats" VALUES(1,4,-3128842861113195300,2,'[[6, 6]]');
CREATE TABLE import_steps (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	import_id INTEGER NOT NULL, 
	item_runs JSON NOT NULL, 
	made_at JSON NOT NULL, 
	CONSTRAINT import_steps_import_id_fkey FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "import_steps" VALUES(1,1,'[]','[]');
INSERT INTO "import_steps" VALUES(2,1,'[[2, 2]]','[]');
INSERT INTO "import_steps" VALUES(3,2,'[]','[]');
INSERT INTO "import_steps" VALUES(4,2,'[[2, 2]]','[]');
CREATE TABLE "imports" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	name TEXT NOT NULL, 
	total BIGINT NOT NULL, 
	written BIGINT NOT NULL, 
	started_at BIGINT NOT NULL, 
	heartbeat_at BIGINT NOT NULL, 
	finished_at BIGINT, 
	counts JSON, 
	ending TEXT, 
	CONSTRAINT imports_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "imports" VALUES(1,1,'0fe60e579139e24a469d80c4931aa7e91cfa27c9e8f6e02c8828b36d40553390','a.csv',1,1,1798884852877688,1798884852887114,1798884852894557,'{"new": 1}',NULL);
INSERT INTO "imports" VALUES(2,1,'3c05134ba3eace2d4485d085df1e9336ab559782a874840406829c41f8105f19','b.csv',1,1,1798884852906726,1798884852920590,1798884852936524,'{"unchanged": 1}',NULL);
INSERT INTO "imports" VALUES(3,4,'source 1','Argilla dataset 72cc7d5f-11e5-4e59-91fe-f5643a19b232',2,2,1798884853819876,1798884853989864,1798884853990161,NULL,NULL);
CREATE TABLE items (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	url TEXT, 
	text TEXT, 
	CONSTRAINT items_pkey PRIMARY KEY (id), 
	CONSTRAINT items_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT items_project_id_name_key UNIQUE (project_id, name)
);
INSERT INTO "items" VALUES(1,1,'i0',NULL,NULL);
INSERT INTO "items" VALUES(2,1,'i1',NULL,'It arrived on Tuesday.');
INSERT INTO "items" VALUES(3,1,'i2',NULL,NULL);
INSERT INTO "items" VALUES(4,1,'i3',NULL,NULL);
INSERT INTO "items" VALUES(5,1,'i4',NULL,NULL);
INSERT INTO "items" VALUES(6,1,'i5',NULL,NULL);
INSERT INTO "items" VALUES(7,1,'i6',NULL,NULL);
INSERT INTO "items" VALUES(8,1,'i7',NULL,NULL);
INSERT INTO "items" VALUES(9,1,'i8',NULL,NULL);
INSERT INTO "items" VALUES(10,1,'i9',NULL,NULL);
INSERT INTO "items" VALUES(11,1,'i10',NULL,NULL);
INSERT INTO "items" VALUES(12,1,'i11',NULL,NULL);
INSERT INTO "items" VALUES(13,1,'i12',NULL,NULL);
INSERT INTO "items" VALUES(14,1,'i13',NULL,NULL);
INSERT INTO "items" VALUES(15,1,'i14',NULL,NULL);
INSERT INTO "items" VALUES(16,1,'i15',NULL,NULL);
INSERT INTO "items" VALUES(17,1,'i16',NULL,NULL);
INSERT INTO "items" VALUES(18,1,'i17',NULL,NULL);
INSERT INTO "items" VALUES(19,1,'i18',NULL,NULL);
INSERT INTO "items" VALUES(20,1,'i19',NULL,NULL);
INSERT INTO "items" VALUES(21,1,'i20',NULL,NULL);
INSERT INTO "items" VALUES(22,1,'i21',NULL,NULL);
INSERT INTO "items" VALUES(23,1,'i22',NULL,NULL);
INSERT INTO "items" VALUES(24,1,'i23',NULL,NULL);
INSERT INTO "items" VALUES(25,1,'i24',NULL,NULL);
INSERT INTO "items" VALUES(26,1,'i25',NULL,NULL);
INSERT INTO "items" VALUES(27,1,'i26',NULL,NULL);
INSERT INTO "items" VALUES(28,1,'i27',NULL,NULL);
INSERT INTO "items" VALUES(29,1,'i28',NULL,NULL);
INSERT INTO "items" VALUES(30,1,'i29',NULL,NULL);
INSERT INTO "items" VALUES(31,1,'i30',NULL,NULL);
INSERT INTO "items" VALUES(32,1,'i31',NULL,NULL);
INSERT INTO "items" VALUES(33,1,'i32',NULL,NULL);
INSERT INTO "items" VALUES(34,1,'i33',NULL,NULL);
INSERT INTO "items" VALUES(35,1,'i34',NULL,NULL);
INSERT INTO "items" VALUES(36,1,'i35',NULL,NULL);
INSERT INTO "items" VALUES(37,1,'i36',NULL,NULL);
INSERT INTO "items" VALUES(38,1,'i37',NULL,NULL);
INSERT INTO "items" VALUES(39,1,'i38',NULL,NULL);
INSERT INTO "items" VALUES(40,1,'i39',NULL,NULL);
INSERT INTO "items" VALUES(41,1,'i40',NULL,NULL);
INSERT INTO "items" VALUES(42,1,'i41',NULL,NULL);
INSERT INTO "items" VALUES(43,1,'i42',NULL,NULL);
INSERT INTO "items" VALUES(44,1,'i43',NULL,NULL);
INSERT INTO "items" VALUES(45,4,'review-1','http://127.0.0.1:46031/dataset/72cc7d5f-11e5-4e59-91fe-f5643a19b232/annotation-mode',NULL);
INSERT INTO "items" VALUES(46,4,'review-2','http://127.0.0.1:46031/dataset/72cc7d5f-11e5-4e59-91fe-f5643a19b232/annotation-mode',NULL);
INSERT INTO "items" VALUES(47,5,'1',NULL,NULL);
INSERT INTO "items" VALUES(48,5,'2',NULL,NULL);
INSERT INTO "items" VALUES(49,5,'3',NULL,NULL);
INSERT INTO "items" VALUES(50,5,'5',NULL,NULL);
INSERT INTO "items" VALUES(51,5,'9',NULL,NULL);
INSERT INTO "items" VALUES(52,5,'8',NULL,NULL);
INSERT INTO "items" VALUES(53,5,'6',NULL,NULL);
INSERT INTO "items" VALUES(54,5,'7',NULL,NULL);
INSERT INTO "items" VALUES(55,5,'4',NULL,NULL);
INSERT INTO "items" VALUES(56,5,'5209',NULL,NULL);
CREATE TABLE labels (
	id INTEGER NOT NULL, 
	question_id INTEGER NOT NULL, 
	item_id BIGINT NOT NULL, 
	rater_id INTEGER NOT NULL, 
	adjudication BOOLEAN NOT NULL, 
	spelling_id BIGINT, 
	labeled_at BIGINT, 
	received_at BIGINT NOT NULL, 
	made_at BIGINT, 
	entered_by INTEGER, 
	annotation_id BIGINT, 
	withdrawn BOOLEAN NOT NULL, 
	current BOOLEAN NOT NULL, import_step INTEGER, import_file BIGINT, 
	CONSTRAINT labels_pkey PRIMARY KEY (id)
);
INSERT INTO "labels" VALUES(1,1,1,2,0,1,NULL,1798884852809849,1798884852809849,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "labels" VALUES(2,1,1,3,0,2,NULL,1798884852809849,1798884852809849,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "labels" VALUES(4,1,1,3,0,NULL,NULL,1798884852818190,1798884852809849,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "labels" VALUES(5,1,1,1,0,2,NULL,1798884852843884,1798884852843884,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(6,1,2,1,0,1,NULL,1798884852886311,NULL,NULL,NULL,0,1,2,-8791153168332762230);
INSERT INTO "labels" VALUES(7,1,1,2,0,2,NULL,1798884852955653,1798884852809849,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(8,1,1,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(9,1,2,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(10,1,2,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(11,1,3,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(12,1,3,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(13,1,4,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(14,1,4,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(15,1,5,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(16,1,5,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(17,1,6,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(18,1,6,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(19,1,7,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(20,1,7,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(21,1,8,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(22,1,8,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(23,1,9,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(24,1,9,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(25,1,10,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(26,1,10,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(27,1,11,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(28,1,11,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(29,1,12,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(30,1,12,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(31,1,13,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(32,1,13,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(33,1,14,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(34,1,14,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(35,1,15,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(36,1,15,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(37,1,16,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(38,1,16,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(39,1,17,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(40,1,17,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(41,1,18,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(42,1,18,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(43,1,19,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(44,1,19,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(45,1,20,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(46,1,20,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(47,1,21,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(48,1,21,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(49,1,22,2,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(50,1,22,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(51,1,23,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(52,1,23,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(53,1,24,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(54,1,24,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(55,1,25,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(56,1,25,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(57,1,26,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(58,1,26,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(59,1,27,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(60,1,27,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(61,1,28,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(62,1,28,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(63,1,29,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(64,1,29,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(65,1,30,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(66,1,30,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(67,1,31,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(68,1,31,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(69,1,32,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(70,1,32,5,0,2,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(71,1,33,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(72,1,33,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(73,1,34,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(74,1,34,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(75,1,35,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(76,1,35,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(77,1,36,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(78,1,36,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(79,1,37,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(80,1,37,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(81,1,38,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(82,1,38,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(83,1,39,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(84,1,39,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(85,1,40,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(86,1,40,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(87,1,41,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(88,1,41,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(89,1,42,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(90,1,42,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(91,1,43,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(92,1,43,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(93,1,44,2,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(94,1,44,5,0,1,NULL,1798884852955653,1798884852955653,NULL,NULL,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(95,2,45,7,0,3,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(96,3,45,7,0,5,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(97,4,45,7,0,6,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(98,5,45,7,0,7,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(99,6,45,7,0,8,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(100,7,45,7,0,9,1798757267982755,1798884853823642,1798757266659757,NULL,1,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(101,2,45,8,0,4,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(102,3,45,8,0,5,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(103,4,45,8,0,6,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(104,5,45,8,0,7,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(105,6,45,8,0,8,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(106,7,45,8,0,9,1798757269304765,1798884853823642,1798757269304765,NULL,2,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(107,2,45,6,0,3,1798757265351127,1798884853823642,1798757265351127,NULL,4,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(108,2,46,7,0,10,1798757265356759,1798884853975781,1798757265356759,NULL,5,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(109,8,47,10,0,11,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(110,9,47,10,0,12,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(111,10,47,10,0,13,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(112,11,47,10,0,14,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(113,12,47,10,0,15,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(114,13,47,10,0,16,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(115,14,47,10,0,17,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(116,15,47,10,0,18,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(117,16,47,10,0,19,1798757205092391,1798884854086569,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(118,8,47,11,0,11,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(119,9,47,11,0,21,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(120,10,47,11,0,22,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(121,11,47,11,0,23,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(122,12,47,11,0,15,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(123,13,47,11,0,16,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(124,14,47,11,0,17,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(125,15,47,11,0,24,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(126,16,47,11,0,19,1798757205178935,1798884854097107,1798757205178904,NULL,7,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(127,8,47,12,0,25,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(128,9,47,12,0,26,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(129,10,47,12,0,27,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(130,11,47,12,0,28,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(131,12,47,12,0,15,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(132,13,47,12,0,16,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(133,14,47,12,0,17,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(134,15,47,12,0,29,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(135,16,47,12,0,19,1798757205273868,1798884854113185,1798757205273828,NULL,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(136,8,47,10,0,25,1798757205390514,1798884854131731,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(137,9,47,10,0,21,1798757205390514,1798884854131731,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(138,10,47,10,0,22,1798757205390514,1798884854131731,1798757205092363,NULL,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(139,8,47,11,0,30,1798757205508240,1798884854148168,1798757205178904,13,7,0,0,NULL,NULL);
INSERT INTO "labels" VALUES(140,10,47,11,0,31,1798757205508240,1798884854148168,1798757205178904,13,7,0,0,NULL,NULL);
INSERT INTO "labels" VALUES(141,8,48,10,0,30,1798757205784062,1798884854192604,1798757205784017,NULL,11,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(142,9,48,10,0,20,1798757205784062,1798884854192604,1798757205784017,NULL,11,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(143,8,48,10,0,25,1798757205871674,1798884854204968,1798757205784017,NULL,12,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(144,9,48,10,0,20,1798757205871674,1798884854204968,1798757205784017,NULL,12,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(145,8,48,11,0,30,1798757206039585,1798884854220798,1798757205597969,NULL,9,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(146,9,48,11,0,20,1798757206039585,1798884854220798,1798757205597969,NULL,9,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(147,9,49,12,0,20,1798757206129612,1798884854230467,1798757206129571,NULL,13,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(148,8,49,10,0,32,1798757206204419,1798884854240640,1798757206204391,NULL,14,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(149,17,49,10,0,33,1798757206204419,1798884854240640,1798757206204391,NULL,14,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(150,9,49,10,0,20,1798757206204419,1798884854240640,1798757206204391,NULL,14,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(151,8,49,11,0,11,1798757206278482,1798884854258191,1798757206278445,NULL,15,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(152,9,49,11,0,20,1798757206278482,1798884854258191,1798757206278445,NULL,15,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(153,8,47,14,0,25,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(154,9,47,14,0,21,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(155,10,47,14,0,22,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(156,11,47,14,0,14,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(157,12,47,14,0,15,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(158,13,47,14,0,16,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(159,14,47,14,0,17,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(160,15,47,14,0,18,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(161,16,47,14,0,19,1798757206373363,1798884854273061,1798757205092363,10,6,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(162,8,47,14,0,25,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(163,9,47,14,0,26,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(164,10,47,14,0,27,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(165,11,47,14,0,28,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(166,12,47,14,0,15,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(167,13,47,14,0,16,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(168,14,47,14,0,17,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(169,15,47,14,0,29,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(170,16,47,14,0,19,1798757206492134,1798884854290621,1798757205273828,12,8,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(171,8,53,10,0,11,1798757207293718,1798884854364996,1798757207293673,NULL,19,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(172,9,53,10,0,20,1798757207293718,1798884854364996,1798757207293673,NULL,19,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(173,8,53,11,0,11,1798757207362225,1798884854372372,1798757207362196,NULL,20,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(174,9,53,11,0,20,1798757207362225,1798884854372372,1798757207362196,NULL,20,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(175,8,54,10,0,11,1798757207420160,1798884854382652,1798757207420133,NULL,21,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(176,9,54,10,0,20,1798757207420160,1798884854382652,1798757207420133,NULL,21,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(177,8,54,11,0,11,1798757207481874,1798884854392497,1798757207481845,NULL,22,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(178,9,54,11,0,20,1798757207481874,1798884854392497,1798757207481845,NULL,22,1,0,NULL,NULL);
INSERT INTO "labels" VALUES(179,8,55,12,0,30,1798757207559572,1798884854398450,1798757207559537,NULL,23,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(180,9,55,12,0,20,1798757207559572,1798884854398450,1798757207559537,NULL,23,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(181,8,47,10,0,11,1798757209218735,1798884854414690,1798757205092363,NULL,6,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(182,9,47,10,0,20,1798757209218735,1798884854414690,1798757205092363,NULL,6,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(183,8,56,11,0,25,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(184,9,56,11,0,34,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(185,10,56,11,0,22,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(186,11,56,11,0,23,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(187,12,56,11,0,35,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(188,13,56,11,0,36,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(189,15,56,11,0,37,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
INSERT INTO "labels" VALUES(190,16,56,11,0,19,1798757566160565,1798884854557541,1798757566160519,NULL,24,0,1,NULL,NULL);
CREATE TABLE leases (
	name TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	holder TEXT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	CONSTRAINT leases_pkey PRIMARY KEY (name, number)
);
CREATE TABLE markers (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	starts_scoring BOOLEAN NOT NULL, 
	CONSTRAINT markers_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "markers" VALUES(1,1,'guideline v2',1798884852949337,0);
CREATE TABLE overwrites (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	step_id INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	"before" TEXT, 
	question_id INTEGER, 
	rater_id INTEGER, 
	CONSTRAINT overwrites_pkey PRIMARY KEY (id), 
	CONSTRAINT overwrites_step_id_fkey FOREIGN KEY(step_id) REFERENCES import_steps (id) ON DELETE CASCADE, 
	CONSTRAINT overwrites_question_id_fkey FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE, 
	CONSTRAINT overwrites_rater_id_fkey FOREIGN KEY(rater_id) REFERENCES raters (id) ON DELETE CASCADE
);
INSERT INTO "overwrites" VALUES(1,1,4,'text i1','null',NULL,NULL);
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	slug TEXT NOT NULL, 
	title TEXT, 
	overrides JSON NOT NULL, 
	remind_hours INTEGER, 
	revision BIGINT NOT NULL, 
	created_at BIGINT NOT NULL, 
	last_label_at BIGINT, 
	stale_since BIGINT, 
	deleted_at BIGINT, label_changes BIGINT DEFAULT '0' NOT NULL, label_stamps JSON DEFAULT '{}' NOT NULL, 
	CONSTRAINT projects_slug_key UNIQUE (slug)
);
INSERT INTO "projects" VALUES(1,'reviews','Reviews ✓','{"threshold": 0.7, "alert_on": "low"}',NULL,18,1798884852522944,1798884852955653,1798884853468183,NULL,5,'{"1":"Aa2AhB9I-5Q"}');
INSERT INTO "projects" VALUES(4,'argilla','product-reviews','{}',NULL,17,1798884853638249,1798884853975781,1798884853640564,NULL,2,'{"2":"PT2j5wLbRm4","3":"UscQPtWJSAc","4":"UscQPtWJSAc","5":"UscQPtWJSAc","6":"UscQPtWJSAc","7":"UscQPtWJSAc"}');
INSERT INTO "projects" VALUES(5,'studio',NULL,'{}',NULL,42,1798884854014667,1798884854557541,1798884854043117,NULL,23,'{"8":"YXqxx6uRoSA","9":"YXqxx6uRoSA","10":"YXqxx6uRoSA","11":"YXqxx6uRoSA","12":"YXqxx6uRoSA","13":"YXqxx6uRoSA","14":"RIes9K1Iurs","15":"YXqxx6uRoSA","16":"YXqxx6uRoSA","17":"_C6aoDjcZcc"}');
CREATE TABLE questions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	declaration JSON NOT NULL, 
	overrides JSON NOT NULL, 
	unsupported TEXT, imported_by INTEGER, deleted_at BIGINT, 
	CONSTRAINT questions_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT questions_project_id_name_key UNIQUE (project_id, name)
);
INSERT INTO "questions" VALUES(1,1,'label','{"scale": "nominal", "categories": ["a", "b"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(2,4,'sentiment','{"scale": "nominal", "categories": ["positive", "neutral", "negative"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(3,4,'topics','{"scale": "multilabel", "categories": ["price", "delivery", "quality"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(4,4,'stars','{"scale": "ordinal", "categories": [1, 2, 3, 4, 5]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(5,4,'order','{}','{}','rankings are not scored',NULL,NULL);
INSERT INTO "questions" VALUES(6,4,'entities','{}','{}','spans are not scored',NULL,NULL);
INSERT INTO "questions" VALUES(7,4,'note','{}','{}','free text is not scored',NULL,NULL);
INSERT INTO "questions" VALUES(8,5,'sentiment','{"scale": "nominal", "categories": ["Positive", "Neutral", "Negative"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(9,5,'topics','{"scale": "multilabel", "categories": ["Price", "Delivery", "quality"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(10,5,'stars','{"scale": "ordinal", "categories": [1, 2, 3, 4, 5]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(11,5,'count','{"scale": "interval"}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(12,5,'category','{"scale": "multilabel", "categories": ["Home", "Home>Kitchen", "Home>Garden", "Office"]}','{}',NULL,NULL,NULL);
INSERT INTO "questions" VALUES(13,5,'entities','{}','{}','spans, boxes and other regions are not scored',NULL,NULL);
INSERT INTO "questions" VALUES(14,5,'certainty','{}','{}','answers per region are not scored',NULL,NULL);
INSERT INTO "questions" VALUES(15,5,'boxes','{}','{}','spans, boxes and other regions are not scored',NULL,NULL);
INSERT INTO "questions" VALUES(16,5,'note','{}','{}','free text is not scored',NULL,NULL);
INSERT INTO "questions" VALUES(17,5,'no_such_control','{}','{}','the control is not in the labeling config',NULL,NULL);
CREATE TABLE raters (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	display_name TEXT, 
	role TEXT DEFAULT 'human' NOT NULL, 
	excluded BOOLEAN DEFAULT '0' NOT NULL, 
	erased BOOLEAN DEFAULT '0' NOT NULL, imported_by INTEGER, 
	CONSTRAINT raters_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT raters_project_id_name_key UNIQUE (project_id, name)
);
INSERT INTO "raters" VALUES(1,1,'judge',NULL,'model',0,0,NULL);
INSERT INTO "raters" VALUES(2,1,'ana',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(3,1,'cy',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(5,1,'ben',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(6,4,'model:model-v1',NULL,'model',0,0,NULL);
INSERT INTO "raters" VALUES(7,4,'a8e850e8-2f53-4322-8937-5be8c7fefa00','ada','human',0,0,NULL);
INSERT INTO "raters" VALUES(8,4,'abe137d9-2279-4610-97dc-bb45094f5994','ben','human',0,0,NULL);
INSERT INTO "raters" VALUES(9,4,'1876d0f8-b425-4a37-9777-ea85c8cce79a','cleo','human',0,0,NULL);
INSERT INTO "raters" VALUES(10,5,'2',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(11,5,'3',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(12,5,'4',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(13,5,'1',NULL,'human',0,0,NULL);
INSERT INTO "raters" VALUES(14,5,'ground truth',NULL,'gold',0,0,NULL);
CREATE TABLE receipts (
	project_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	CONSTRAINT receipts_pkey PRIMARY KEY (project_id, "key"), 
	CONSTRAINT receipts_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES(1,'first','7e4f82076e7666aa5e5766fdb7b75c24233b7947dfa7d12fab56f0ab832ef2ca',1798884852843884);
CREATE TABLE recomputes (
	project_id INTEGER NOT NULL, 
	revision BIGINT NOT NULL, 
	computed_at BIGINT, 
	seconds FLOAT, 
	attempts INTEGER NOT NULL, 
	retry_at BIGINT, inputs JSON DEFAULT '{}' NOT NULL, publications BIGINT DEFAULT '0' NOT NULL, version TEXT, 
	CONSTRAINT recomputes_pkey PRIMARY KEY (project_id), 
	CONSTRAINT recomputes_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "recomputes" VALUES(1,18,1798884853479595,0.096874,0,NULL,'{}',3,'0.2.0');
INSERT INTO "recomputes" VALUES(4,0,NULL,NULL,0,NULL,'{}',0,NULL);
INSERT INTO "recomputes" VALUES(5,0,NULL,NULL,0,NULL,'{}',0,NULL);
CREATE TABLE results (
	question_id INTEGER NOT NULL, 
	window TEXT NOT NULL, 
	list TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT, 
	other_name TEXT, 
	status TEXT, 
	body TEXT NOT NULL, 
	CONSTRAINT results_pkey PRIMARY KEY (question_id, window, list, position), 
	CONSTRAINT results_question_id_fkey FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,'all','confusions',1073741823,'project',NULL,NULL,NULL,'{"a":"a","b":"b","n_items":20,"alpha_if_merged":null}');
INSERT INTO "results" VALUES(1,'all','markers',1073741823,'project',NULL,NULL,NULL,'{"id":1,"note":"guideline v2","at":"2027-01-02T10:14:12.949337Z","starts_scoring":false,"before":{"start":null,"end":"2027-01-02T10:14:12.949337Z","n_items":0,"cohen_kappa":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"},"fleiss_kappa":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"},"krippendorff_alpha":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"no item has labels from two raters"}},"after":{"start":"2027-01-02T10:14:12.949337Z","end":null,"n_items":43,"cohen_kappa":{"value":0.069264069264,"se":0.152142619308,"low":-0.2219239932050704,"high":0.34873558740796884,"band":"slight","reason":null},"fleiss_kappa":{"value":0.069264069264,"se":0.153943186353,"low":-0.22500872923585286,"high":0.3518203234387513,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.080086580087,"se":0.153943186353,"low":-0.21504496111991084,"high":0.3617840915546933,"band":"slight","reason":null}}}');
INSERT INTO "results" VALUES(1,'recent','confusions',1073741823,'project',NULL,NULL,NULL,'{"a":"a","b":"b","n_items":20,"alpha_if_merged":null}');
INSERT INTO "results" VALUES(1,'all','scores',1073741823,'project',NULL,NULL,'confirmed','{"observed_agreement":0.545454545455,"expected_agreement":0.5,"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight","reason":null},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight","reason":null},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"status":"confirmed","threshold":0.7,"reason":null,"question":"label","window":"all","scale":"nominal","weights":"none","n_labels":88,"n_items":44,"n_single_items":0,"n_raters":2,"n_unscored":0,"unscored":[],"n_adjudications":0,"n_corrections":0,"pabak":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) on 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","notes":[],"computed_at":null,"stale":false,"overdue":false,"reason_code":null}');
INSERT INTO "results" VALUES(1,'all','pairs',1073741823,'pair','ana','ben','confirmed','["ana","ben","confirmed",0.7,null,44,0.545454545455,0.5,0.090909090909,0.150131422517,-0.19857910960951375,0.3652457762761805,null,0.090909090909,0.151867103561,-0.20156239314291557,0.3682290598095823,null,0.101239669421,0.151867103561,-0.19201378203180453,0.37777767092069336,null,0.090909090909,0.151867103561,-0.20156239314291557,0.3682290598095823,null,"cohen_kappa"]');
INSERT INTO "results" VALUES(1,'all','categories',715827882,'category','a',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"a","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"b"}');
INSERT INTO "results" VALUES(1,'all','categories',1431655764,'category','b',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"b","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"a"}');
INSERT INTO "results" VALUES(1,'all','raters',536870911,'human','ana',NULL,'low','{"status":"low","threshold":0.7,"reason":null,"rater":"ana","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO "results" VALUES(1,'all','raters',1073741822,'human','ben',NULL,'low','{"status":"low","threshold":0.7,"reason":null,"rater":"ben","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO "results" VALUES(1,'all','raters',1610612733,'model','judge',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"Judging takes 20 shared items, and there are 2.","rater":"judge","display_name":null,"role":"model","excluded":false,"n_labels":2,"n_items":2,"kappa":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"others":null,"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"this rater''s labels are not part of the project''s alpha"},"overuses":[],"underuses":[],"most_often":{"picks":"b","others_pick":"a","n_items":1},"gold":null,"like_for_like":{"n_items":2,"model":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"human":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"difference":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"message":"Whether it is as good as a rater cannot be told: that takes items that two humans have labelled."}}');
INSERT INTO "results" VALUES(1,'recent','scores',1073741823,'project',NULL,NULL,'confirmed','{"observed_agreement":0.545454545455,"expected_agreement":0.5,"cohen_kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951375,"high":0.3652457762761805,"band":"slight","reason":null},"fleiss_kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"krippendorff_alpha":{"value":0.101239669421,"se":0.151867103561,"low":-0.19201378203180447,"high":0.3777776709206933,"band":"slight","reason":null},"gwet_ac1":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"status":"confirmed","threshold":0.7,"reason":null,"question":"label","window":"recent","scale":"nominal","weights":"none","n_labels":88,"n_items":44,"n_single_items":0,"n_raters":2,"n_unscored":0,"unscored":[],"n_adjudications":0,"n_corrections":0,"pabak":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291552,"high":0.36822905980958226,"band":"slight","reason":null},"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) over the last 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","notes":[],"computed_at":null,"stale":false,"overdue":false,"reason_code":null}');
INSERT INTO "results" VALUES(1,'recent','categories',715827882,'category','a',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"a","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"b"}');
INSERT INTO "results" VALUES(1,'recent','categories',1431655764,'category','b',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"With two categories this is the project''s own score, so it is judged as the project.","category":"b","count":44,"n_pairable":44,"prevalence":0.5,"rare":false,"kappa":{"value":0.090909090909,"se":0.151867103561,"low":-0.20156239314291557,"high":0.3682290598095823,"band":"slight","reason":null},"specific_agreement":0.5454545454545454,"confused_with":"a"}');
INSERT INTO "results" VALUES(1,'recent','raters',536870911,'human','ana',NULL,'low','{"status":"low","threshold":0.7,"reason":null,"rater":"ana","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO "results" VALUES(1,'recent','raters',1073741822,'human','ben',NULL,'low','{"status":"low","threshold":0.7,"reason":null,"rater":"ben","display_name":null,"role":"human","excluded":false,"n_labels":44,"n_items":44,"kappa":{"value":0.090909090909,"se":0.150131422517,"low":-0.19857910960951364,"high":0.3652457762761804,"band":"slight","reason":null},"others":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"there are not enough other raters who share items with each other to tell who is at fault"},"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"too few labels would be left to compare"},"overuses":[],"underuses":[],"most_often":{"picks":"a","others_pick":"b","n_items":10},"gold":null,"like_for_like":null}');
INSERT INTO "results" VALUES(1,'recent','raters',1610612733,'model','judge',NULL,'insufficient','{"status":"insufficient","threshold":0.7,"reason":"Judging takes 20 shared items, and there are 2.","rater":"judge","display_name":null,"role":"model","excluded":false,"n_labels":2,"n_items":2,"kappa":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"others":null,"alpha_without":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"this rater''s labels are not part of the project''s alpha"},"overuses":[],"underuses":[],"most_often":{"picks":"b","others_pick":"a","n_items":1},"gold":null,"like_for_like":{"n_items":2,"model":{"value":0.0,"se":0.0,"low":-0.7543904893841145,"high":0.7543904893841145,"band":"slight","reason":null},"human":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"difference":{"value":null,"se":null,"low":null,"high":null,"band":null,"reason":"the labels that can be compared do not vary, so agreement cannot be told from chance"},"message":"Whether it is as good as a rater cannot be told: that takes items that two humans have labelled."}}');
INSERT INTO "results" VALUES(1,'all','flags',429496729,'project',NULL,NULL,'confirmed','{"kind":"project","subject":[],"question":"label","window":"all","against_gold":false,"status":"confirmed","score":0.101239669421,"low":-0.19201378203180447,"high":0.3777776709206933,"threshold":0.7,"n_items":44,"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) on 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO "results" VALUES(1,'all','flags',858993458,'pair','ana','ben','confirmed','{"kind":"pair","subject":["ana","ben"],"question":"label","window":"all","against_gold":false,"status":"confirmed","score":0.090909090909,"low":-0.19857910960951375,"high":0.3652457762761805,"threshold":0.7,"n_items":44,"message":"ana and ben agree at kappa 0.09 (-0.20 to 0.37) on 44 shared items, below the threshold of 0.70. Read the items on which they differ, and see how each agrees with the others before you blame either.","alert_id":2,"suppressed_by":null,"why_no_alert":null}');
INSERT INTO "results" VALUES(1,'all','flags',1288490187,'rater','ana',NULL,'low','{"kind":"rater","subject":["ana"],"question":"label","window":"all","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ana agrees with the others at kappa 0.09 (-0.20 to 0.37) on 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ana picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO "results" VALUES(1,'all','flags',1717986916,'rater','ben',NULL,'low','{"kind":"rater","subject":["ben"],"question":"label","window":"all","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ben agrees with the others at kappa 0.09 (-0.20 to 0.37) on 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ben picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO "results" VALUES(1,'recent','flags',536870911,'project',NULL,NULL,'confirmed','{"kind":"project","subject":[],"question":"label","window":"recent","against_gold":false,"status":"confirmed","score":0.101239669421,"low":-0.19201378203180447,"high":0.3777776709206933,"threshold":0.7,"n_items":44,"message":"The raters agree at alpha 0.10 (-0.19 to 0.38) over the last 44 shared items, below the threshold of 0.70. Most often they split between \"a\" and \"b\", on 20 items. Read some of those, and sharpen the guideline for them.","alert_id":2,"suppressed_by":"team_of_two","why_no_alert":"A team of two is judged as a pair, since the scores cannot say which of them is right."}');
INSERT INTO "results" VALUES(1,'recent','flags',1073741822,'rater','ana',NULL,'low','{"kind":"rater","subject":["ana"],"question":"label","window":"recent","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ana agrees with the others at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ana picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":null,"suppressed_by":null,"why_no_alert":null}');
INSERT INTO "results" VALUES(1,'recent','flags',1610612733,'rater','ben',NULL,'low','{"kind":"rater","subject":["ben"],"question":"label","window":"recent","against_gold":false,"status":"low","score":0.090909090909,"low":-0.19857910960951364,"high":0.3652457762761804,"threshold":0.7,"n_items":44,"message":"ben agrees with the others at kappa 0.09 (-0.20 to 0.37) over the last 44 shared items. That is below the threshold of 0.70. Without others to compare among themselves, the scores cannot say who is at fault. Most often ben picks \"a\" where they pick \"b\". Read those 10 items.","alert_id":null,"suppressed_by":null,"why_no_alert":null}');
CREATE TABLE schedule (
	id INTEGER NOT NULL, 
	ticked_at BIGINT NOT NULL, 
	tick_seconds FLOAT NOT NULL, 
	housekeeping_at BIGINT NOT NULL, 
	CONSTRAINT schedule_pkey PRIMARY KEY (id)
);
INSERT INTO "schedule" VALUES(1,1798884852490887,5.0,1798884852490887);
CREATE TABLE service_facts (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT service_facts_pkey PRIMARY KEY (name)
);
INSERT INTO "service_facts" VALUES('served_on','http://127.0.0.1:46759');
CREATE TABLE sessions (
	id TEXT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	encrypted_notice TEXT, 
	CONSTRAINT sessions_pkey PRIMARY KEY (id)
);
INSERT INTO "sessions" VALUES('vcSVgN9WW3Vfmj3q5G997w',1798971252489100,NULL);
CREATE TABLE sources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER NOT NULL, 
	tool TEXT NOT NULL, 
	url TEXT, 
	remote_id TEXT, 
	remote_created_at BIGINT, 
	text_field TEXT, 
	token TEXT, 
	secret TEXT, 
	webhook_id TEXT, 
	ingest_token_id INTEGER, 
	last_event_at BIGINT, 
	last_reconcile_at BIGINT, 
	last_error TEXT, 
	last_error_at BIGINT, 
	failures INTEGER DEFAULT '0' NOT NULL, 
	reconcile_due_at BIGINT, 
	full_due_at BIGINT, 
	tasks_read BIGINT, 
	tasks_total BIGINT, 
	CONSTRAINT sources_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT sources_project_id_tool_key UNIQUE (project_id, tool)
);
INSERT INTO "sources" VALUES(1,4,'argilla','http://127.0.0.1:46031','72cc7d5f-11e5-4e59-91fe-f5643a19b232',1798757263909124,NULL,'gAAAAABrOM31xb0GbecqMJHOmJs7L2Ct3Uys1m2WloGxfJTeou_cBYp7CqSzFBU-eXa0sTpQlZQAOumm-vPVxGcOCjGZQDMTwtKQ-V6dbYGSSbp6wsy8n6M=','gAAAAABrOM31xAkWY1YBOd9GdHPvMQ-3A-8q6rBJoPMWa28hl-Ez5YqnBWWaR5hYheEry88m4yMZtSfcKIk9Z13ipjRb3O4IBuOaxHoER1AX_FKaRDzQxiuAIk5hFwNBjKQwIJN595vhYZ8T0g0-lk1ZkDGCpfpO6e8illya5XpjjCuBUnB3ZBURv8-TwbnZ1QfJPafYkLLK','1',NULL,1798884853722428,1798884853740210,NULL,NULL,0,1798884883996869,1798884859130049,2,2);
INSERT INTO "sources" VALUES(2,5,'label-studio',NULL,'1',1798757204841196,NULL,NULL,NULL,NULL,NULL,1798884854581733,NULL,'Label Studio''s webhook arrives without its payload, so it brings no labels. Turn on "Send payload" under the project''s Settings > Webhooks.',1798884854581733,0,NULL,NULL,NULL,NULL);
CREATE TABLE spellings (
	id INTEGER NOT NULL, 
	question_id INTEGER NOT NULL, 
	digest TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT spellings_pkey PRIMARY KEY (id), 
	CONSTRAINT spellings_question_id_fkey FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE, 
	CONSTRAINT spellings_question_id_digest_key UNIQUE (question_id, digest)
);
INSERT INTO "spellings" VALUES(1,1,'2e85c584523161d45710ece8d438385f','"b"');
INSERT INTO "spellings" VALUES(2,1,'dbea35bc7f21752194bf49390c6f6a35','"a"');
INSERT INTO "spellings" VALUES(3,2,'742b16a5b8a1021c18bb36f1765be37e','"positive"');
INSERT INTO "spellings" VALUES(4,2,'d606e551799e558e98e37ba53fad37e6','"neutral"');
INSERT INTO "spellings" VALUES(5,3,'b143bb94004caa2414a62b91c5f6dfe3','["delivery","price"]');
INSERT INTO "spellings" VALUES(6,4,'c33cedce35493fc82dfad8ee5206e23e','4');
INSERT INTO "spellings" VALUES(7,5,'70ef2ff60da36143ce9a12d60f1cbb2b','[{"rank":1,"value":"b"},{"rank":2,"value":"a"},{"rank":2,"value":"c"}]');
INSERT INTO "spellings" VALUES(8,6,'faf505abd3503aa1faa4eb5e692294d5','[{"end":10,"label":"product","start":4}]');
INSERT INTO "spellings" VALUES(9,7,'04603412708cf31b9c1c932ca5747554','"Short and clear."');
INSERT INTO "spellings" VALUES(10,2,'48789fd25d29d469e770e543f3919eda','"negative"');
INSERT INTO "spellings" VALUES(11,8,'399184dea9220311749de4df48ba9cd5','"Positive"');
INSERT INTO "spellings" VALUES(12,9,'9b4fdf27e2842d7be2b00a4b513ff1a7','["Delivery","Price"]');
INSERT INTO "spellings" VALUES(13,10,'6152bc863269f1d04b4d21185d6bb25e','5');
INSERT INTO "spellings" VALUES(14,11,'4129e2a8044a57ce7635fd6023661cd6','2');
INSERT INTO "spellings" VALUES(15,12,'3c42575f91bf96a439d9f7d5b5908c00','["Home>Kitchen","Office"]');
INSERT INTO "spellings" VALUES(16,13,'ad4689743f5c47ea3289090ebc31fedb','[{"end":10,"labels":["Product"],"start":4,"text":"kettle"}]');
INSERT INTO "spellings" VALUES(17,14,'006df268e74e5f54d6055269c77ac403','[{"choices":["Sure"],"end":10,"start":4,"text":"kettle"}]');
INSERT INTO "spellings" VALUES(18,15,'3b993ae658955f0c113cb51b81bbf8bc','[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":10,"y":20}]');
INSERT INTO "spellings" VALUES(19,16,'04603412708cf31b9c1c932ca5747554','"Short and clear."');
INSERT INTO "spellings" VALUES(20,9,'7ebb3c7c2a87b1a2f8a7ed729ecb040d','[]');
INSERT INTO "spellings" VALUES(21,9,'ccd6937d1fa276d1a7af580ac9a1476e','["Delivery"]');
INSERT INTO "spellings" VALUES(22,10,'c33cedce35493fc82dfad8ee5206e23e','4');
INSERT INTO "spellings" VALUES(23,11,'54df5d629eb135e5f1b50141370ccf3e','2.5');
INSERT INTO "spellings" VALUES(24,15,'369ffd0f0b28abd616949127181fa8f5','[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":12,"y":20}]');
INSERT INTO "spellings" VALUES(25,8,'8801de710d19a7040fc7b210e83a3c7d','"Neutral"');
INSERT INTO "spellings" VALUES(26,9,'5cfa972c7128400e3b1167c5c0f0773b','["quality"]');
INSERT INTO "spellings" VALUES(27,10,'c3585b60b755fb13e6e65a16d20f1230','3');
INSERT INTO "spellings" VALUES(28,11,'cea3878a334b240469d159ff840b6434','1');
INSERT INTO "spellings" VALUES(29,15,'cbf4761a98be19f7cb45de11e9906f3e','[{"height":25.5,"rectanglelabels":["Item"],"rotation":0,"width":30,"x":40,"y":20}]');
INSERT INTO "spellings" VALUES(30,8,'0a35e6c5a9ae0def3538af2cdfa08292','"Negative"');
INSERT INTO "spellings" VALUES(31,10,'4129e2a8044a57ce7635fd6023661cd6','2');
INSERT INTO "spellings" VALUES(32,8,'62a2d39acaa724672c6797b9e0daa6b4','"Mixed"');
INSERT INTO "spellings" VALUES(33,17,'ee8b79dab5015bd04784f08f5b0bb660','"x"');
INSERT INTO "spellings" VALUES(34,9,'9d3e1f8be89bea2be347583f4abe47a5','["Price","quality"]');
INSERT INTO "spellings" VALUES(35,12,'3c01395d20a8249286569bdc4f93f096','["Home>Kitchen"]');
INSERT INTO "spellings" VALUES(36,13,'7aacffb45a8ce9086fcd385f7b00a15e','[{"end":12,"labels":["Product"],"start":6,"text":"kettle"}]');
INSERT INTO "spellings" VALUES(37,15,'87c9b2acbb06f838735150c0eeb44a9d','[{"height":28.486646884273,"rectanglelabels":["Item"],"rotation":0,"width":14.836795252225519,"x":4.945598417408506,"y":9.643916913946589}]');
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	project_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	exact BOOLEAN NOT NULL, 
	received_at BIGINT NOT NULL, 
	deleted_at BIGINT, 
	superseded BOOLEAN NOT NULL, 
	origin TEXT, 
	tool_id TEXT, 
	CONSTRAINT tasks_pkey PRIMARY KEY (id), 
	CONSTRAINT tasks_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES(1,4,'review-1',1798757265346091,1,1798884853823642,NULL,0,'argilla:72cc7d5f-11e5-4e59-91fe-f5643a19b232','f1dab6e4-d14a-4419-8801-e815e44cf37f');
INSERT INTO "tasks" VALUES(2,4,'review-2',1798757265346105,1,1798884853975781,NULL,0,'argilla:72cc7d5f-11e5-4e59-91fe-f5643a19b232','abd10500-7380-450f-9bdd-72032f31ca08');
INSERT INTO "tasks" VALUES(3,5,'1',1798757204988872,1,1798884854030185,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(4,5,'2',1798757204988967,1,1798884854030185,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(5,5,'3',1798757204989015,1,1798884854030185,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(6,5,'4',1798757204989063,1,1798884854030185,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(7,5,'5',1798757204989111,1,1798884854030185,1798884854434973,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(8,5,'6',1798757204989157,1,1798884854030185,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(9,5,'7',1798757204989195,1,1798884854030185,1798884854421922,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(10,5,'8',1798757204989225,1,1798884854030185,1798884854434973,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(11,5,'9',1798757206675625,1,1798884854306424,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(12,5,'10',1798757206976144,1,1798884854343158,NULL,0,'label-studio:1',NULL);
INSERT INTO "tasks" VALUES(13,5,'5205',1798757390350710,1,1798884854529939,1798884854548035,0,'label-studio:2',NULL);
INSERT INTO "tasks" VALUES(14,5,'5205',1798757391044858,1,1798884854552743,NULL,0,'label-studio:2',NULL);
INSERT INTO "tasks" VALUES(15,5,'5209',1798757543716341,1,1798884854557541,NULL,0,'label-studio:2',NULL);
CREATE TABLE tokens (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	project_id INTEGER, 
	role TEXT NOT NULL, 
	name TEXT, 
	digest TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	revoked_at BIGINT, 
	CONSTRAINT tokens_project_id_fkey FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE, 
	CONSTRAINT tokens_digest_key UNIQUE (digest)
);
INSERT INTO "tokens" VALUES(1,1,'read',NULL,'2c69796403dc319ad549011f79aa37caceb34104dcff9c94076b6b4dcaf58db4',1798884854593762,NULL);
INSERT INTO "tokens" VALUES(2,1,'ingest',NULL,'e88584b70153371b549e80c974766b9d7e096f72080849d108107d0cb5d276e6',1798884854599684,1798884854605992);
CREATE TABLE tool_questions (
	question_id INTEGER NOT NULL, 
	declared JSON NOT NULL, 
	configured_at BIGINT, 
	CONSTRAINT tool_questions_pkey PRIMARY KEY (question_id), 
	CONSTRAINT tool_questions_question_id_fkey FOREIGN KEY(question_id) REFERENCES questions (id) ON DELETE CASCADE
);
INSERT INTO "tool_questions" VALUES(2,'{"scale": "nominal", "categories": ["positive", "neutral", "negative"], "unsupported": null}',1798757263978349);
INSERT INTO "tool_questions" VALUES(3,'{"scale": "multilabel", "categories": ["price", "delivery", "quality"], "unsupported": null}',1798757263997451);
INSERT INTO "tool_questions" VALUES(4,'{"scale": "ordinal", "categories": [1, 2, 3, 4, 5], "unsupported": null}',1798757264016252);
INSERT INTO "tool_questions" VALUES(5,'{"scale": null, "categories": null, "unsupported": "rankings are not scored"}',1798757264032795);
INSERT INTO "tool_questions" VALUES(6,'{"scale": null, "categories": null, "unsupported": "spans are not scored"}',1798757264298795);
INSERT INTO "tool_questions" VALUES(7,'{"scale": null, "categories": null, "unsupported": "free text is not scored"}',1798757264315574);
INSERT INTO "tool_questions" VALUES(8,'{"scale": "nominal", "categories": ["Positive", "Neutral", "Negative"], "unsupported": null}',1798757484137037);
INSERT INTO "tool_questions" VALUES(9,'{"scale": "multilabel", "categories": ["Price", "Delivery", "quality"], "unsupported": null}',1798757484137037);
INSERT INTO "tool_questions" VALUES(10,'{"scale": "ordinal", "categories": [1, 2, 3, 4, 5], "unsupported": null}',1798757484137037);
INSERT INTO "tool_questions" VALUES(11,'{"scale": "interval", "categories": null, "unsupported": null}',1798757484137037);
INSERT INTO "tool_questions" VALUES(12,'{"scale": "multilabel", "categories": ["Home", "Home>Kitchen", "Home>Garden", "Office"], "unsupported": null}',1798757484137037);
INSERT INTO "tool_questions" VALUES(13,'{"scale": null, "categories": null, "unsupported": "spans, boxes and other regions are not scored"}',1798757484137037);
INSERT INTO "tool_questions" VALUES(14,'{"scale": null, "categories": null, "unsupported": "answers per region are not scored"}',1798757484137037);
INSERT INTO "tool_questions" VALUES(15,'{"scale": null, "categories": null, "unsupported": "spans, boxes and other regions are not scored"}',1798757484137037);
INSERT INTO "tool_questions" VALUES(16,'{"scale": null, "categories": null, "unsupported": "free text is not scored"}',1798757484137037);
INSERT INTO "tool_questions" VALUES(17,'{"scale": null, "categories": null, "unsupported": "the control is not in the labeling config"}',NULL);
CREATE INDEX labels_corrections_idx ON labels (question_id) WHERE entered_by IS NOT NULL;
CREATE INDEX labels_question_id_current_adjudication_idx ON labels (question_id, current, adjudication);
CREATE UNIQUE INDEX labels_current_key ON labels (question_id, item_id, rater_id, adjudication) WHERE current = 1;
CREATE INDEX labels_item_id_rater_id_idx ON labels (item_id, rater_id);
CREATE UNIQUE INDEX alerts_open_key ON alerts (project_id, "key") WHERE resolved_at IS NULL;
CREATE INDEX alerts_project_id_id_idx ON alerts (project_id, id);
CREATE INDEX alerts_remind_at_idx ON alerts (remind_at);
CREATE INDEX markers_project_id_idx ON markers (project_id);
CREATE INDEX raters_erased_idx ON raters (id) WHERE erased = 1;
CREATE INDEX history_question_id_kind_computed_at_idx ON history (question_id, kind, computed_at);
CREATE INDEX history_question_id_window_kind_name_computed_at_idx ON history (question_id, window, kind, name, computed_at);
CREATE INDEX annotations_item_id_idx ON annotations (item_id);
CREATE INDEX annotations_project_id_name_idx ON annotations (project_id, name);
CREATE INDEX tasks_project_id_name_idx ON tasks (project_id, name);
CREATE INDEX backlog_source_id_idx ON backlog (source_id);
CREATE INDEX channels_project_id_idx ON channels (project_id);
CREATE INDEX deliveries_channel_id_id_idx ON deliveries (channel_id, id);
CREATE INDEX deliveries_state_channel_id_id_idx ON deliveries (state, channel_id, id);
CREATE INDEX attempts_delivery_id_id_idx ON attempts (delivery_id, id);
CREATE INDEX imports_project_id_digest_idx ON imports (project_id, digest);
CREATE INDEX import_steps_import_id_idx ON import_steps (import_id);
CREATE INDEX import_repeats_step_id_idx ON import_repeats (step_id);
CREATE INDEX import_repeats_of_step_idx ON import_repeats (of_step);
CREATE INDEX overwrites_project_id_subject_idx ON overwrites (project_id, subject);
CREATE INDEX overwrites_step_id_idx ON overwrites (step_id);
CREATE INDEX overwrites_question_id_idx ON overwrites (question_id) WHERE question_id IS NOT NULL;
CREATE INDEX overwrites_rater_id_idx ON overwrites (rater_id) WHERE rater_id IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',3);
INSERT INTO "sqlite_sequence" VALUES('projects',5);
INSERT INTO "sqlite_sequence" VALUES('questions',17);
INSERT INTO "sqlite_sequence" VALUES('raters',14);
INSERT INTO "sqlite_sequence" VALUES('channels',1);
INSERT INTO "sqlite_sequence" VALUES('import_steps',4);
INSERT INTO "sqlite_sequence" VALUES('markers',1);
INSERT INTO "sqlite_sequence" VALUES('alerts',2);
INSERT INTO "sqlite_sequence" VALUES('deliveries',3);
INSERT INTO "sqlite_sequence" VALUES('attempts',2);
INSERT INTO "sqlite_sequence" VALUES('sources',4);
INSERT INTO "sqlite_sequence" VALUES('tokens',2);
COMMIT;
