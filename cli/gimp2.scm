; GIMP 2.10's way of doing what common.scm needs.

(define base-type (lambda (image) (car (gimp-image-base-type image))))
(define list-images gimp-image-list)

(define (new-layer image)
  (car (gimp-layer-new image 64 64 RGB-IMAGE "" 100 LAYER-MODE-NORMAL)))

(define (load-image path)
  (car (gimp-file-load RUN-NONINTERACTIVE path path)))

; Its loaders have done so.
(define (turn-upright image) #t)

(define (comment-of image)
  (let ((comment ""))
    (if (member "gimp-comment" (cadr (gimp-image-get-parasite-list image)))
        (set! comment (caddr (car (gimp-image-get-parasite image "gimp-comment")))))
    comment))

(define (path->uri path)
  (apply string-append "file://"
         (map (lambda (c) (case c ((#\%) "%25") ((#\#) "%23") ((#\?) "%3F") (else (string c))))
              (string->list path))))

; gimp-file-save passes 0 for every option, which is the worst quality and no compression.
(define (save-image image path format quality)
  (define (save procedure name . options)
    (apply procedure RUN-NONINTERACTIVE image (car (layers-of image)) name name options))
  (case format
    ((png) (save file-png-save2 path FALSE 6 FALSE FALSE FALSE TRUE FALSE TRUE TRUE))
    ((jpeg) (save file-jpeg-save path (/ quality 100.0) 0 TRUE FALSE (comment-of image) 2 TRUE 0 0))
    ((tiff) (save file-tiff-save2 (path->uri path) 3 TRUE))
    ((webp) (save file-webp-save path 0 (if (= quality 100) TRUE FALSE) quality 100
                  FALSE FALSE FALSE 0 TRUE TRUE TRUE 0 FALSE))
    ((heif) (save file-heif-save (path->uri path) quality FALSE))
    ((avif) (save file-heif-av1-save (path->uri path) quality FALSE))
    ((pnm) (save file-pnm-save (path->uri path) TRUE))
    (else (save gimp-file-save path))))
