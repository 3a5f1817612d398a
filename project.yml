title: Sentence boundaries in spoken Japanese
description: >-
  From public corpora to the bundled weights. Run `spacy project assets` first;
  docs/corpora.md describes the data.

vars:
  # Where the archives are kept. Those already there are not downloaded, so to work from
  # your own copies give `--vars.archives FOLDER` to both `assets` and `run`.
  archives: assets
  # For the csj workflow (docs/csj.md): your licensed copy, and files of talk ids
  # to use in place of the paper's split.
  csj: assets/CSJ
  csj_train: ""
  csj_dev: ""
  csj_test: ""

directories: [build]

# No checksums here: corpus.convert verifies the files it picks, so a subset of an archive serves too.
# The podcasts, the council's captions and NUCC are not here: the corpus command fetches them, since
# only some files of those repositories are wanted, and the workflow can do without NUCC.
assets:
  - dest: "${vars.archives}/J-CRe3.tar.gz"
    url: https://codeload.github.com/riken-grp/J-CRe3/tar.gz/c3b0394eae86469adebe78b53749c05542803fa2
    description: Spoken role-play
  - dest: "${vars.archives}/koniwa.tar.gz"
    url: https://codeload.github.com/koniwa/koniwa/tar.gz/3cdb55454cbde94d07be84ccd39ad68f2a336c4f
    description: Radio talks and read stories
  - dest: "${vars.archives}/AMI-Meeting-Parallel-Corpus.tar.gz"
    url: https://codeload.github.com/tsuruoka-lab/AMI-Meeting-Parallel-Corpus/tar.gz/3f72877bf50b8ca83df79eb8d729e2dd5d79bea5
    description: Translated meetings
  - dest: "${vars.archives}/real-persona-chat.tar.gz"
    url: https://codeload.github.com/nu-dialogue/real-persona-chat/tar.gz/28d0b6b3865b29cabc26c230a2db37cdf315e937
    description: Typed chat in pairs
  - dest: "${vars.archives}/multi-relational-multi-party-chat-corpus.tar.gz"
    url: https://codeload.github.com/nu-dialogue/multi-relational-multi-party-chat-corpus/tar.gz/e6e39cb896df88781c7a2e0451226a527c5f1e2e
    description: Typed chat in groups
  - dest: "${vars.archives}/shinagawa-gikai-db.tar.gz"
    url: https://codeload.github.com/taku3516/shinagawa-gikai-db/tar.gz/78d6b206b96656e90e11773465e280700abc6ebd
    description: City council minutes
  - dest: "${vars.archives}/gijiroku-search.tar.gz"
    url: https://codeload.github.com/open-politicians-jp/gijiroku-search/tar.gz/e0beac649fc37afe138b63149f71b63ef1ce4b5e
    description: National Diet minutes
  - dest: "${vars.archives}/aozorabunko_text.tar.gz"
    url: https://codeload.github.com/aozorahack/aozorabunko_text/tar.gz/0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65
    description: Plays, talks and fiction
  - dest: "${vars.archives}/WikipediaAnnotatedCorpus.tar.gz"
    url: https://codeload.github.com/ku-nlp/WikipediaAnnotatedCorpus/tar.gz/7d87af5ebb4ddb5aca5b6b99f00d66cfa239c570
    description: Encyclopedia prose
  - dest: "${vars.archives}/UD_Japanese-GSD.tar.gz"
    url: https://codeload.github.com/UniversalDependencies/UD_Japanese-GSD/tar.gz/7bc20119f476b552635e0640644e577b6fd3606b
    description: Written sentences

workflows:
  all: [corpus, mix, train, punctuation, slm, evaluate]
  demo: [demo-train, demo-evaluate]
  paper: [corpus, recognise, paper-sets, paper-tables]
  csj: [csj-corpus, csj-tables]

commands:
  - name: corpus
    help: Fetch the transcripts, verify every archive, and convert them to build/corpus
    script:
      - python -m corpus.fetch "${vars.archives}"
      - python -m corpus.convert "${vars.archives}" build/corpus
    outputs: [build/corpus]
    no_skip: true

  - name: recognise
    help: Make recognised speech for tuning and testing (needs corpus/requirements-recognise.txt)
    script:
      - python -m corpus.speech.run build/corpus build/recognised
    deps: [build/corpus]
    # It keeps its own cache, talk by talk.
    no_skip: true

  - name: mix
    help: Weigh the training sources against each other
    script:
      - python -m corpus.mix build/mix/train.jsonl --hold-out
    deps: [build/corpus, corpus/mix.py]
    outputs: [build/mix/train.jsonl]

  - name: train
    help: Train the clause tagger and the SVM detector with its network, and bundle them
    script:
      - >-
        python -m spacy train configs/network.cfg --output build/svm
        --paths.train build/mix/train.jsonl --paths.dev build/corpus/dev --corpora.dev.evidence false
      - python -m scripts.bundle build/svm/model-best sbd_clauses sbd_svm
    deps: [build/mix/train.jsonl, configs/network.cfg]
    outputs: [spacy_sbd/pretrained/sbd_clauses.npz, spacy_sbd/pretrained/sbd_svm.npz]

  - name: punctuation
    help: Train the punctuation classifiers on a smaller mix, and bundle them
    script:
      - python -m corpus.mix build/mix/punctuation.jsonl --words 5000000
      - >-
        python -m spacy train configs/punctuation.cfg --output build/punctuation
        --paths.train build/mix/punctuation.jsonl --paths.dev build/corpus/dev
      - python -m scripts.bundle build/punctuation/model-best sbd_punctuation
    deps: [build/corpus, corpus/mix.py, configs/punctuation.cfg]
    outputs: [spacy_sbd/pretrained/sbd_punctuation.npz]

  - name: evaluate
    help: Score the bundled weights on the test sets, from the text alone
    script:
      - python -m spacy_sbd evaluate build/corpus/test --text-only --punctuation
    no_skip: true

  - name: demo-train
    help: Train a small detector on the sample corpus; the bundled weights are left alone
    script:
      - >-
        python -m spacy train configs/svm.cfg --output build/demo --corpora.train.copies 8
        --paths.train corpus/sample/train.txt --paths.dev corpus/sample/dev.txt
    deps: [corpus/sample, configs/svm.cfg]
    outputs: [build/demo/model-best]

  - name: demo-evaluate
    help: Score the demo model, and split the example with it
    script:
      - python -m spacy_sbd evaluate corpus/sample/dev.txt --model build/demo
      - python -m spacy_sbd split examples/meeting.json --model build/demo
    no_skip: true

  - name: slm
    help: Estimate the bundled language model, and tune its beta on bare text
    script:
      - python -m corpus.mix build/mix/slm.jsonl --listable
      - >-
        python -m spacy train configs/slm.cfg --output build/slm
        --paths.train build/mix/slm.jsonl --paths.dev build/corpus/dev
        --corpora.dev.evidence false
      - python -m scripts.bundle build/slm/model-best sbd_slm
    deps: [build/corpus, corpus/mix.py, configs/slm.cfg]
    outputs: [spacy_sbd/pretrained/sbd_slm.npz]

  - name: paper-sets
    help: Make a training mix of the paper's size, and pooled dev and test sets, in build/paper
    script:
      - python -m corpus.mix build/paper/train.jsonl --words 424000
      - python -m benchmarks.paper.sets build/paper
    deps: [build/corpus]
    outputs: [build/paper/train.jsonl, build/paper/dev.jsonl, build/paper/text_only.jsonl]

  - name: paper-tables
    help: Train the paper's systems and print its Tables 3 and 4
    script:
      - >-
        python -m benchmarks.paper.run --train build/paper/train.jsonl --dev build/paper/dev.jsonl
        --test build/corpus/test/radio.jsonl --test build/paper/text_only.jsonl
        --recognised build/recognised/test-low --recognised build/recognised/test-high --part radio
    deps: [build/paper/train.jsonl, build/paper/dev.jsonl, build/recognised]
    # It keeps its own cache, system by system.
    no_skip: true

  - name: csj-corpus
    help: Convert your copy of the CSJ (--vars.csj FOLDER) to build/csj/{train,dev,test}.jsonl
    script:
      - >-
        python -m corpus.csj "${vars.csj}" build/csj
        --train="${vars.csj_train}" --dev="${vars.csj_dev}" --test="${vars.csj_test}"
    outputs: [build/csj/train.jsonl, build/csj/dev.jsonl, build/csj/test.jsonl]
    no_skip: true

  - name: csj-tables
    help: Train the paper's systems on the CSJ and print its tables
    script:
      - >-
        python -m benchmarks.paper.run
        --train build/csj/train.jsonl --dev build/csj/dev.jsonl --test build/csj/test.jsonl
    deps: [build/csj/train.jsonl, build/csj/dev.jsonl, build/csj/test.jsonl]
    no_skip: true
